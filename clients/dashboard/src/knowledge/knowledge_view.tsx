// What the team knows: search it, see it over time, find what the code has outgrown, and add to it.
import { useState } from "preact/hooks";
import { useApi, useLoad } from "../api/hooks.ts";
import type { KnowledgeItem } from "../api/schema.ts";
import { amend, go, type Params, urlOf, urlWith } from "../app/route.ts";
import { may, useSession } from "../app/session.ts";
import { Choice, Field, MomentInput, submitting, useDraft } from "../ui/controls.tsx";
import { plural } from "../ui/format.ts";
import { Icon } from "../ui/icon.tsx";
import { Notice, Page } from "../ui/page.tsx";
import { Rows } from "../ui/rows.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { AddDocument, AddNote, Retract } from "./add_dialogs.tsx";
import { find, type Finding, link, maxFindings, momentOf } from "./findings.ts";
import { NoteCard } from "./note_card.tsx";
import { Timeline } from "./timeline.tsx";

type Editing =
  { dialog: "note" | "document"; item?: KnowledgeItem } | { dialog: "retract"; item: KnowledgeItem };

function Search({ params }: { params: Params }) {
  const text = useDraft(params.q);
  return (
    <form
      class="knowledge-search"
      role="search"
      onSubmit={submitting(() => go(urlWith({ q: text.value.trim(), limit: "" })))}
    >
      <div class="search-box">
        <Icon name="search" />
        <input
          type="search"
          aria-label="Search knowledge"
          placeholder="Ask a question, or name a thing"
          {...text}
        />
        <button>Search</button>
      </div>
      <div class="controls">
        <Choice
          label="Show"
          options={[
            ["", "Current"],
            ["timeline", "Timeline"],
            ["stale", "Code changed"],
          ]}
          value={params.show ?? ""}
          onChange={(show) => go(urlWith({ show }))}
        />
        <select
          aria-label="Kind"
          value={params.kind ?? ""}
          onChange={(event) => amend(urlWith({ kind: event.currentTarget.value }))}
        >
          <option value="">All kinds</option>
          <option value="passage">Notes and documents</option>
          <option value="relationship">Facts</option>
          <option value="entity">Entities</option>
        </select>
        <Field label="True at">
          <MomentInput value={params.at} onChange={(at) => amend(urlWith({ at }))} />
        </Field>
        <Field label="As known at">
          <MomentInput value={params.knownAt} onChange={(knownAt) => amend(urlWith({ knownAt }))} />
        </Field>
      </div>
    </form>
  );
}

function Nothing({ params }: { params: Params }) {
  if (params.q || params.at || params.knownAt || params.kind || params.source) {
    return (
      <Empty icon="search" title="Nothing matches">
        Try other words or another time, or{" "}
        <a href={urlOf("knowledge", { show: params.show })}>show everything</a>.
      </Empty>
    );
  }
  if (params.show === "stale") {
    return (
      <Empty icon="check" title="Every note matches its code">
        A note appears here when code that it is about has changed or gone since it was written.
      </Empty>
    );
  }
  return (
    <Empty icon="book" title="Nothing is written down yet">
      Notes hold what code cannot say: decisions, reasons and pitfalls. Agents get them along with the code
      that they are about, and can add their own.
    </Empty>
  );
}

function Notes({ findings, onEdit }: { findings: Finding[]; onEdit?: (editing: Editing) => void }) {
  // The text need not wait for the code to be indexed.
  const unlinked = findings.filter(({ links }) => !links).map(({ item }) => item);
  const linked = useLoad(
    unlinked.map(({ id, writtenAt }) => [id, writtenAt]),
    (signal) => link(unlinked, signal),
  );
  const linksOf = new Map(linked.data?.map(({ item, links }) => [item.id, links]));
  return (
    <div class="notes">
      {linked.error && <Notice tone="warn">Links to code are missing: {linked.error.message}</Notice>}
      <Rows items={findings} first={100}>
        {({ item, links, siblings }) => (
          <NoteCard key={item.id} siblings={siblings} item={item} links={links ?? linksOf.get(item.id)}>
            {onEdit && !siblings && item.ending === "unspecified" && (
              <span class="note-actions">
                {item.type !== "Passage" && (
                  <button class="link" onClick={() => onEdit({ dialog: "note", item })}>
                    Replace
                  </button>
                )}
                <button class="link" onClick={() => onEdit({ dialog: "retract", item })}>
                  Retract
                </button>
              </span>
            )}
          </NoteCard>
        )}
      </Rows>
    </div>
  );
}

export function KnowledgeView({ params }: { params: Params }) {
  const mayWrite = may(useSession(), "write");
  const [editing, setEditing] = useState<Editing>();
  const [message, setMessage] = useState("");
  const limit = Math.min(maxFindings, Math.max(0, parseInt(params.limit ?? ""))) || 300;
  const load = useLoad(params, async (signal) => ({
    show: params.show,
    ...(await find(params, limit, signal)),
  }));
  const stats = useApi("GET /knowledge/stats", { moment: momentOf(params) });
  const dialogProps = {
    onClose: () => setEditing(undefined),
    onAdded: (outcome: string) => {
      setMessage(outcome);
      load.reload();
      stats.reload();
    },
  };
  const { passages = 0, relationships = 0, entities = 0 } = stats.data ?? {};
  const counts = `${plural(passages, "note or passage", "notes and passages")}, ${plural(relationships, "fact")} and ${plural(entities, "entity", "entities")}`;

  return (
    <Page
      title="Knowledge"
      lead={
        passages + relationships + entities > 0
          ? counts
          : "What the team knows about this code, and since when"
      }
      actions={
        mayWrite && [
          <button onClick={() => setEditing({ dialog: "document" })}>
            <Icon name="file" />
            Add a document
          </button>,
          <button class="primary" onClick={() => setEditing({ dialog: "note" })}>
            <Icon name="plus" />
            Add a note
          </button>,
        ]
      }
    >
      <Search params={params} />
      {params.source && (
        <p class="muted">
          Only from <strong>{params.source}</strong>. <a href={urlWith({ source: "" })}>Show all sources</a>
        </p>
      )}
      {message && (
        <Notice tone="good" onClose={() => setMessage("")}>
          {message}
        </Notice>
      )}
      <div class="stack" aria-busy={load.loading}>
        <Loaded load={load}>
          {({ show, findings, more, warnings }) => (
            <>
              {warnings.map((warning) => (
                <Notice tone="warn">{warning}</Notice>
              ))}
              {findings.length === 0 ? (
                <Nothing params={params} />
              ) : show === "timeline" ? (
                <Timeline findings={findings} at={params.at} />
              ) : (
                <Notes findings={findings} onEdit={mayWrite ? setEditing : undefined} />
              )}
              {more && (
                <p class="muted">
                  There is more than this. Search to narrow it down.{" "}
                  {show !== "stale" && limit < maxFindings && (
                    <button class="link" onClick={() => amend(urlWith({ limit: String(maxFindings) }))}>
                      Load more
                    </button>
                  )}
                </p>
              )}
            </>
          )}
        </Loaded>
      </div>
      {editing?.dialog === "note" && <AddNote replaces={editing.item} {...dialogProps} />}
      {editing?.dialog === "document" && <AddDocument {...dialogProps} />}
      {editing?.dialog === "retract" && <Retract item={editing.item} {...dialogProps} />}
    </Page>
  );
}
