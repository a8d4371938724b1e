// Compares two snapshots: revisions, dates, or the state before an agent's run and now.
import { useEffect, useMemo, useState } from "preact/hooks";
import { ApiError, call, callTool } from "../api/client.ts";
import { useLoad } from "../api/hooks.ts";
import { useSnapshot } from "../api/snapshot.ts";
import { go, type Params, urlOf, urlWith } from "../app/route.ts";
import { may, useSession } from "../app/session.ts";
import { select } from "../explore/scene.tsx";
import { Graph } from "../graph/graph.tsx";
import { Field, useDraft } from "../ui/controls.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { capitalized } from "../ui/format.ts";
import { Icon } from "../ui/icon.tsx";
import { RevisionPicker } from "../ui/revision_picker.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { ChangePanel, type Comparison, summaryUrl } from "./change_panel.tsx";
import { drawingOf, narrowed } from "./diagram.ts";

function MarkDialog({ onClose }: { onClose: () => void }) {
  const name = useDraft("before-agent");
  async function mark() {
    await callTool("codebase", { action: "mark", name: name.value });
    go(urlOf("changes", { from: name.value }));
  }
  return (
    <FormDialog title="Mark this state" verb="Mark" onSubmit={mark} onClose={onClose}>
      <p class="muted">
        Mark the code before an agent starts, uncommitted edits included. This view then follows what it
        changes.
      </p>
      <Field label="Name" hint="A mark of the same name is moved.">
        <input type="text" required spellcheck={false} {...name} />
      </Field>
    </FormDialog>
  );
}

function Difference({ diff: whole, ...ends }: Comparison) {
  const { params } = ends;
  const diff = useMemo(() => narrowed(whole, params.file), [whole, params.file]);
  const { diagram, note } = useMemo(() => drawingOf(diff), [diff]);
  const comparison = { diff, ...ends };
  function open(id: string) {
    if (id.startsWith("file:")) return go(urlWith({ file: id.slice("file:".length), select: "" }));
    const now = [
      ...diff.symbols.map(({ after }) => after),
      ...diff.edgesGained.flatMap(({ from, to }) => [from, to]),
    ];
    const then = [
      ...diff.symbols.map(({ before }) => before),
      ...diff.edgesLost.flatMap(({ from, to }) => [from, to]),
    ];
    const current = now.find((node) => node?.id === id);
    go(summaryUrl((current ?? then.find((node) => node?.id === id))!, comparison, !current));
  }
  const tones = new Set([...diagram.vertices, ...diagram.arcs].map(({ tone }) => tone));
  const legend = ["added", "changed", "renamed", "removed", "unchanged"]
    .filter((tone) => tones.has(tone))
    .map((tone): [string, string] => [tone, tone === "renamed" ? "Renamed or moved" : capitalized(tone)]);
  return (
    <div class="split">
      <Graph
        diagram={diagram}
        label="Changes"
        selected={params.select}
        onSelect={select}
        onOpen={open}
        onUp={() => go(urlWith({ file: "", select: "" }))}
        legend={legend}
      >
        {note && <span>{note}</span>}
      </Graph>
      <ChangePanel {...comparison} />
    </div>
  );
}

const previousCommit = "HEAD~1";

function NoDifference({ params }: { params: Params }) {
  return (
    <Empty icon="check" title="Nothing has changed">
      <p>The two are the same. {params.to || params.toAt ? "" : "New changes appear here by themselves."}</p>
      <div class="actions">
        <a class="button" href={urlOf("changes", { from: previousCommit })}>
          Show the last commit
        </a>
      </div>
    </Empty>
  );
}

function FirstCommit() {
  return (
    <Empty icon="check" title="No earlier commit">
      <p>The history starts here. Changes appear with the next commit.</p>
    </Empty>
  );
}

export function ChangesView(props: { params: Params }) {
  const session = useSession();
  const [isMarking, setMarking] = useState(false);
  const hasStart = props.params.from || props.params.fromAt;
  const params: Params = hasStart
    ? props.params
    : { ...props.params, from: session.isServer ? previousCommit : "HEAD" };
  const revisions = {
    from: { rev: params.from, at: params.fromAt },
    to: { rev: params.to, at: params.toAt },
  };
  const ends = { from: useSnapshot(revisions.from), to: useSnapshot(revisions.to) };
  const [from, to] = [ends.from.data?.snapshot, ends.to.data?.snapshot];
  const compare = async (signal: AbortSignal) => ({
    from: from!,
    to: to!,
    diff: await call("GET /diff", { fromSnapshot: from, toSnapshot: to }, { signal }),
  });
  const load = useLoad([from, to], from && to ? compare : undefined);
  const waiting = [ends.from, ends.to].find((end) => !end.data);
  const { error } = ends.from;
  const lacksParent = params.from === previousCommit && error instanceof ApiError && error.code === "NOT_FOUND";
  useEffect(() => {
    if (lacksParent) ends.from.reload();
  }, [ends.to.data?.commit]);

  const picker = (end: "from" | "to") => (
    <RevisionPicker
      label={capitalized(end)}
      value={revisions[end]}
      resolved={ends[end].data?.revision}
      onChange={({ rev, at }) => go(urlWith({ [end]: rev, [`${end}At`]: at, file: "", select: "" }))}
    />
  );
  return (
    <div class="workspace">
      <div class="toolbar">
        <h1>Changes</h1>
        <span class="muted">from</span>
        {picker("from")}
        <span class="muted">to</span>
        {picker("to")}
        <span class="grow" />
        {may(session, "write") && (
          <button onClick={() => setMarking(true)}>
            <Icon name="flag" />
            Mark this state
          </button>
        )}
      </div>
      <div class="scene" aria-busy={load.loading}>
        {lacksParent && to ? (
          <FirstCommit />
        ) : (
          <Loaded load={waiting ? { ...waiting, data: undefined } : load}>
            {(comparison) =>
              comparison.diff.files.length > 0 ? (
                <Difference {...comparison} params={params} />
              ) : (
                <NoDifference params={params} />
              )
            }
          </Loaded>
        )}
      </div>
      {isMarking && <MarkDialog onClose={() => setMarking(false)} />}
    </div>
  );
}
