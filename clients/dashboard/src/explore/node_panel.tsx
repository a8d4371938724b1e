// All about one file or symbol: its source, its tests, its links, and what the team knows of it.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useApi } from "../api/hooks.ts";
import type { Group, GroupKind, Node, Subject } from "../api/schema.ts";
import { may, useSession } from "../app/session.ts";
import { AddNote } from "../knowledge/add_dialogs.tsx";
import { NoteCard } from "../knowledge/note_card.tsx";
import { baseName, count, plural } from "../ui/format.ts";
import { Icon } from "../ui/icon.tsx";
import { KindMark, Named, Rows, Section, Tag } from "../ui/rows.tsx";
import { Source } from "../ui/source.tsx";
import { Loaded } from "../ui/states.tsx";
import { placeOf } from "./items.ts";
import { NodeRow } from "./node_row.tsx";
import { exploreUrl, isType, membersUrl, neighbourhoodUrl, nodeUrl, symbolOf } from "./places.ts";

interface Subjected {
  node: Node;
  snapshot: string;
}

const firstLines = 200;

const groupTitles: Partial<Record<GroupKind, string>> = {
  callers: "Call sites",
  possible_callers: "Possible call sites",
  unresolved_callers: "Unresolved calls of this name",
  callees: "Calls",
  possible_callees: "Possibly calls",
  unresolved_callees: "Unresolved calls in it",
  references: "References",
  supertypes: "Supertypes",
  subtypes: "Subtypes",
  overrides: "Overrides",
  overridden_by: "Overridden by",
  imports: "Imports",
  importers: "Imported by",
};

const subjectFor = (node: Node, subjects: Subject[]) =>
  subjects.find((subject) => subject.node?.id === node.id);

function Knowledge({ node, snapshot }: Subjected) {
  const session = useSession();
  const [isAdding, setAdding] = useState(false);
  const load = useApi("GET /notes", { snapshot, nodes: [node.id] });
  const add = may(session, "write") && (
    <button class="link" onClick={() => setAdding(true)}>
      Add a note
    </button>
  );
  return (
    <Section title="Knowledge" total={load.data?.total || undefined} action={add}>
      <Loaded inline load={load}>
        {({ notes, total }) =>
          notes.length === 0 ? (
            <p class="muted">Nothing is written about this yet.</p>
          ) : (
            <Rows items={notes} first={2} total={total}>
              {({ item, links }) => <NoteCard item={item!} links={links} isBrief />}
            </Rows>
          )
        }
      </Loaded>
      {isAdding && <AddNote about={symbolOf(node)} onClose={() => setAdding(false)} onAdded={load.reload} />}
    </Section>
  );
}

function SourceSection({ node, snapshot }: Subjected) {
  const [isWhole, setWhole] = useState(false);
  const startLine = Math.max(1, node.startLine);
  const endLine = isWhole ? node.endLine : Math.min(node.endLine, startLine + firstLines - 1);
  const load = useApi("GET /source", { snapshot, path: node.filePath, startLine, endLine });
  const left = node.endLine - (load.data?.lines.at(-1)?.number ?? node.endLine);
  const more = left > 0 && !isWhole && (
    <button class="link" onClick={() => setWhole(true)}>
      Load {plural(left, "more line")}
    </button>
  );
  return (
    <Section title="Source" action={more}>
      <Loaded inline load={load}>
        {({ lines }) =>
          lines.length > 0 ? (
            <Source lines={lines} path={node.filePath} />
          ) : (
            <p class="muted">The file is empty.</p>
          )
        }
      </Loaded>
      {left > 0 && isWhole && !load.loading && (
        <p class="muted small">The last {count(left)} lines are not shown.</p>
      )}
    </Section>
  );
}

function Tests({ node, snapshot, symbol }: Subjected & { symbol: string }) {
  const load = useApi("GET /impact", { snapshot, symbol, depth: 1, window: { limit: 100 } });
  const tests =
    load.data && subjectFor(node, load.data.subjects)?.groups.find(({ kind }) => kind === "tests");
  return (
    <Section title="Tests" total={tests?.total || undefined}>
      <Loaded inline load={load}>
        {() =>
          tests?.total ? (
            <Rows items={tests.rows} first={4} total={tests.total}>
              {({ node: test, depth, certainty }) => (
                <NodeRow node={{ ...test!, isTest: false }}>
                  <span class="aside">
                    {certainty === "possible" ? "possibly" : depth <= 1 ? "directly" : `${depth} steps`}
                  </span>
                </NodeRow>
              )}
            </Rows>
          ) : (
            <p class="muted">No test is seen to reach this.</p>
          )
        }
      </Loaded>
    </Section>
  );
}

function Relations({ group }: { group: Group }) {
  const title = groupTitles[group.kind];
  if (!title || group.total === 0) return null;
  return (
    <Section title={title} total={group.total}>
      <Rows items={group.rows} first={4} total={group.total}>
        {({ node, filePath, line }) =>
          group.kind === "unresolved_callees" ? (
            <div class="row">
              <KindMark kind="?" />
              <Named name={node!.name} />
              <span class="aside">line {line}</span>
            </div>
          ) : (
            <NodeRow
              node={
                filePath === node!.filePath && group.kind.endsWith("callers")
                  ? { ...node!, startLine: line }
                  : node!
              }
              href={nodeUrl(node!)}
            />
          )
        }
      </Rows>
    </Section>
  );
}

interface Props extends Subjected {
  /** Where a double click on the node leads. */
  openUrl?: string;
  /** Its neighbours are on the screen already. */
  isCentred?: boolean;
  onFindPath: (from: Node) => void;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function NodePanel({ node, snapshot, openUrl, isCentred, onFindPath, actions, children }: Props) {
  const request = { snapshot, direction: "context" as const, window: { limit: 200 } };
  const byName = useApi("GET /relations", { ...request, symbol: symbolOf(node) });
  // The server describes no more than a few namesakes, so one of many overloads is named by line.
  const needsLine =
    byName.data !== undefined && !subjectFor(node, byName.data.subjects) && node.filePath !== "";
  const symbol = needsLine ? placeOf(node) : symbolOf(node);
  const byLine = useApi("GET /relations", needsLine ? { ...request, symbol } : undefined);
  const subject = subjectFor(node, (byLine.data ?? byName.data)?.subjects ?? []);
  const details = subject?.node?.details;
  const isFile = node.kind === "File";
  const hasMembers =
    isType(node) && subject?.groups.some(({ kind, total }) => kind === "members" && total > 0);

  return (
    <aside class="panel" aria-label="Details">
      <header class="panel-head">
        <div class="title">
          <KindMark kind={node.kind} />
          <h2>{isFile ? baseName(node.filePath) : node.qualifiedName}</h2>
        </div>
        <p class="place">
          {node.filePath && (
            <a href={exploreUrl({ path: node.filePath, select: isFile ? "" : node.id })}>{placeOf(node)}</a>
          )}
          {node.isTest && <Tag tone="test">test</Tag>}
          {details && details.complexity > 1 && (
            <Tag title="Cyclomatic complexity">complexity {details.complexity}</Tag>
          )}
        </p>
        {node.kind === "Package" && <p class="muted">{details?.signature}</p>}
        {details?.docstring && <p class="docstring clamped">{details.docstring.split(/(?<=\w\w\.)\s/)[0]}</p>}
        <div class="actions">
          {openUrl && (
            <a class="button primary" href={openUrl}>
              Open <Icon name="arrow" />
            </a>
          )}
          {actions}
          {!isCentred && openUrl !== neighbourhoodUrl(node) && (
            <a class="button" href={neighbourhoodUrl(node)}>
              <Icon name="graph" />
              {isFile ? "Imports" : "Neighbours"}
            </a>
          )}
          {isCentred && hasMembers && (
            <a class="button" href={membersUrl(node)}>
              <Icon name="graph" />
              Members
            </a>
          )}
          <button onClick={() => onFindPath(node)}>
            <Icon name="route" />
            Path to…
          </button>
        </div>
      </header>
      <Knowledge node={node} snapshot={snapshot} />
      {node.filePath && <SourceSection node={node} snapshot={snapshot} />}
      {children}
      <Tests node={node} snapshot={snapshot} symbol={symbol} />
      {subject?.groups.map((group) => (
        <Relations key={group.kind} group={group} />
      ))}
    </aside>
  );
}
