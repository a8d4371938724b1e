// A difference as lists, and one change in detail.
import { useApi } from "../api/hooks.ts";
import type { ChangeKind, DiffResponse, NodeSummary } from "../api/schema.ts";
import { type Params, urlWith } from "../app/route.ts";
import { exploreUrl, nodeUrl } from "../explore/places.ts";
import { select } from "../explore/scene.tsx";
import { baseName, count, plural } from "../ui/format.ts";
import { Icon } from "../ui/icon.tsx";
import { Notice } from "../ui/page.tsx";
import { Figures, KindMark, Named, Rows, Section, Tag } from "../ui/rows.tsx";
import { Loaded } from "../ui/states.tsx";
import { fileId, subjectOf, toneOf } from "./diagram.ts";
import { type Side, SourceDiff } from "./source_diff.tsx";

export interface Comparison {
  /** Narrowed to what is shown. */
  diff: DiffResponse;
  /** The two snapshots. */
  from: string;
  to: string;
  params: Params;
}

/** The explorer's parameters for the older or the newer end. */
const revisionOf = ({ params }: Comparison, isOlder: boolean): Params =>
  isOlder ? { rev: params.from, at: params.fromAt } : { rev: params.to, at: params.toAt };

export const summaryUrl = (node: NodeSummary, comparison: Comparison, isOlder = false): string =>
  nodeUrl(node, revisionOf(comparison, isOlder));

function AffectedTests(comparison: Comparison) {
  const { from, to, params } = comparison;
  const load = useApi("POST /selection", {
    snapshot: to,
    baseSnapshot: from,
    files: params.file ? [params.file] : [],
    onlyFiles: !!params.file,
  });
  const selection = load.loading ? undefined : load.data?.selection;
  return (
    <Section title="Affected tests" total={selection?.selectedTests}>
      <Loaded inline load={{ ...load, data: selection }}>
        {({ all, why, tests, totalTests }) => (
          <>
            {all && <Notice tone="warn">Run every test: {why}</Notice>}
            {tests.length === 0 && !all && (
              <p class="muted">
                {totalTests > 0
                  ? `None of the ${plural(totalTests, "test file")} can be reached from these changes.`
                  : "This repository has no tests."}
              </p>
            )}
            <Rows items={tests} first={5}>
              {({ filePath, chain }) => (
                <a class="row" href={exploreUrl({ path: filePath, ...revisionOf(comparison, false) })}>
                  <KindMark kind="File" />
                  <Named
                    name={filePath}
                    detail={
                      chain.length === 1
                        ? "Changed itself"
                        : chain.length > 1
                          ? `Through ${chain
                              .slice(0, -1)
                              .map((step) => step.symbol || baseName(step.filePath))
                              .join(" → ")}`
                          : undefined
                    }
                  />
                </a>
              )}
            </Rows>
          </>
        )}
      </Loaded>
    </Section>
  );
}

function ChangeRow(props: { id: string; kind: string; change: ChangeKind; name: string; detail: string }) {
  return (
    <button class="row" onClick={() => select(props.id)}>
      <KindMark kind={props.kind} />
      <Named name={props.name} detail={props.detail} />
      <Tag tone={toneOf(props.change)}>{props.change}</Tag>
    </button>
  );
}

function Overview(comparison: Comparison) {
  const { diff, params } = comparison;
  const isCut = !params.file && diff.totals!.files > diff.files.length;
  return (
    <>
      <header class="panel-head">
        {params.file && (
          <a class="back" href={urlWith({ file: "", select: "" })}>
            <Icon name="arrow" /> All files
          </a>
        )}
        <h2>{params.file ? baseName(params.file) : "What changed"}</h2>
        <Figures
          figures={[
            ["Files", count(isCut ? diff.totals!.files : diff.files.length)],
            ["Symbols", count(diff.symbols.length)],
            ["Links gained", count(params.file ? diff.edgesGained.length : diff.totals!.edgesGained)],
            ["Links lost", count(params.file ? diff.edgesLost.length : diff.totals!.edgesLost)],
          ]}
        />
      </header>
      {diff.danglingCalls.length > 0 && (
        <Section title="Calls left broken" total={diff.danglingCalls.length}>
          <Rows items={diff.danglingCalls} first={4}>
            {({ caller, target, line }) => (
              <a class="row" href={summaryUrl(caller!, comparison)}>
                <span class="kind-mark tone-removed">
                  <Icon name="alert" />
                </span>
                <Named
                  name={`${caller!.qualifiedName} still calls ${target!.name}`}
                  detail={`${caller!.filePath}:${line}`}
                />
              </a>
            )}
          </Rows>
        </Section>
      )}
      {diff.symbols.length > 0 && (
        <Section title="Symbols" total={diff.symbols.length}>
          <Rows items={diff.symbols} first={7}>
            {(change) => {
              const { id, kind, qualifiedName, filePath, startLine } = subjectOf(change);
              return (
                <ChangeRow
                  id={id}
                  kind={kind}
                  change={change.kind}
                  name={qualifiedName}
                  detail={`${filePath}:${startLine}`}
                />
              );
            }}
          </Rows>
        </Section>
      )}
      <AffectedTests {...comparison} />
      <Section title="Files" total={diff.files.length}>
        <Rows items={diff.files} total={isCut ? diff.totals!.files : undefined}>
          {({ path, kind }) => (
            <ChangeRow id={fileId(path)} kind="File" change={kind} name={baseName(path)} detail={path} />
          )}
        </Rows>
      </Section>
    </>
  );
}

interface Detail {
  kind: string;
  change: ChangeKind;
  name: string;
  former?: string;
  before?: Side;
  after?: Side;
  url: string;
}

function detailOf(comparison: Comparison): Detail | undefined {
  const { diff, from, to, params } = comparison;
  const file = diff.files.find(({ path }) => fileId(path) === params.select);
  if (file) {
    const { kind, path, oldPath } = file;
    return {
      kind: "File",
      change: kind,
      name: baseName(path),
      former: oldPath,
      before: kind === "added" ? undefined : { snapshot: from, path: oldPath || path },
      after: kind === "removed" ? undefined : { snapshot: to, path },
      url: exploreUrl({ path, ...revisionOf(comparison, kind === "removed") }),
    };
  }
  const change = diff.symbols.find((each) => subjectOf(each).id === params.select);
  if (!change) return undefined;
  const sideOf = (snapshot: string, node?: NodeSummary) =>
    node && { snapshot, path: node.filePath, startLine: node.startLine, endLine: node.endLine };
  const subject = subjectOf(change);
  return {
    kind: subject.kind,
    change: change.kind,
    name: subject.qualifiedName,
    former:
      toneOf(change.kind) === "renamed"
        ? `${change.before!.qualifiedName} in ${change.before!.filePath}`
        : undefined,
    before: sideOf(from, change.before),
    after: sideOf(to, change.after),
    url: summaryUrl(subject, comparison, !change.after),
  };
}

export function ChangePanel(comparison: Comparison) {
  const detail = detailOf(comparison);
  return (
    <aside
      class="panel"
      aria-label="Details"
      key={`${detail && comparison.params.select} ${comparison.params.file}`}
    >
      {detail ? (
        <>
          <header class="panel-head">
            <button class="link back" onClick={() => select(undefined)}>
              <Icon name="arrow" /> All changes
            </button>
            <div class="title">
              <KindMark kind={detail.kind} />
              <h2>{detail.name}</h2>
            </div>
            <p class="place">
              {(detail.after ?? detail.before)!.path}
              <Tag tone={toneOf(detail.change)}>{detail.change}</Tag>
            </p>
            {detail.former && <p class="muted">It was {detail.former}.</p>}
            <div class="actions">
              <a class="button" href={detail.url}>
                <Icon name="graph" /> Show in the explorer
              </a>
            </div>
          </header>
          <div class="tall">
            <Section title="Difference">
              <SourceDiff before={detail.before} after={detail.after} />
            </Section>
          </div>
        </>
      ) : (
        <Overview {...comparison} />
      )}
    </aside>
  );
}
