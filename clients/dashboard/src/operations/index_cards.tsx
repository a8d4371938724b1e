// What the current repository's index holds and lacks, and the buttons that rebuild it.
import { useState } from "preact/hooks";
import { call } from "../api/client.ts";
import { useAction, useApi } from "../api/hooks.ts";
import type { IndexProgress, StatsResponse } from "../api/schema.ts";
import { useSnapshot } from "../api/snapshot.ts";
import { may, useSession } from "../app/session.ts";
import { bytes, capitalized, count, percent, plural } from "../ui/format.ts";
import { Icon } from "../ui/icon.tsx";
import { Card, Notice, Table } from "../ui/page.tsx";
import { Figures, Named, Rows } from "../ui/rows.tsx";
import { Loaded, Problem, Progress } from "../ui/states.tsx";

const waitMs = 300;

const callStates = [
  ["resolved", "added", "Proven by scopes, imports and types"],
  ["possible", "changed", "One of a few candidates"],
  ["external", "file", "In a dependency or the standard library"],
  ["unresolved", "removed", "Known only by name"],
] as const;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

function Resolution({ sites }: { sites: NonNullable<StatsResponse["callSites"]> }) {
  const total = sum(callStates.map(([state]) => sites[state]));
  return (
    <Card title="Call resolution" lead={plural(total, "call site")}>
      <div class="stacked" aria-hidden="true">
        {callStates.map(
          ([state, tone]) =>
            sites[state] > 0 && <span class={`tone-${tone}`} style={{ flexGrow: sites[state] }} />,
        )}
      </div>
      <Table
        label="Call sites by state"
        headings={["State", "#Calls", "#Share"]}
        rows={callStates.map(([state, tone, meaning]) => [
          <span class={`key tone-${tone}`}>
            <Named name={capitalized(state)} detail={meaning} />
          </span>,
          count(sites[state]),
          percent(sites[state], total),
        ])}
      />
    </Card>
  );
}

function FileNotes(props: { title: string; notes: StatsResponse["skipped"]; total: number }) {
  // Binary files are most of them, and surprise nobody.
  const notes = props.notes.toSorted(
    (a, b) => Number(a.note.includes("binary")) - Number(b.note.includes("binary")),
  );
  return (
    <Card title={props.title} lead={props.total > 0 ? plural(props.total, "file") : "None"}>
      {props.total > 0 && (
        <div class="scrolling">
          <Rows items={notes} first={5} total={props.total}>
            {({ path, note }) => (
              <div class="row">
                <Named name={path} detail={capitalized(note)} />
              </div>
            )}
          </Rows>
        </div>
      )}
    </Card>
  );
}

function Details({ stats }: { stats: StatsResponse }) {
  return (
    <div class="grid">
      <Resolution sites={stats.callSites!} />
      <Card title="Languages">
        <Table
          label="Languages"
          headings={["Language", "#Files", "#Lines", "#Symbols"]}
          rows={stats.languages
            .toSorted((a, b) => b.symbols - a.symbols)
            .map(({ name, files, lines, symbols }) => [
              capitalized(name) || "Text only",
              count(files),
              count(lines),
              name ? count(symbols) : "–",
            ])}
        />
      </Card>
      <FileNotes
        title="Skipped files"

        notes={stats.skipped}
        total={stats.skippedTotal}
      />
      {stats.warningsTotal > 0 && (
        <FileNotes title="Indexed with warnings" notes={stats.warnings} total={stats.warningsTotal} />
      )}
    </div>
  );
}

export function IndexCards() {
  const session = useSession();
  const resolved = useSnapshot({});
  const stats = useApi("GET /stats", resolved.data && { snapshot: resolved.data.snapshot, limit: 5000 });
  const action = useAction();
  const [progress, setProgress] = useState<IndexProgress>();
  const [outcome, setOutcome] = useState("");

  async function reindex(full: boolean) {
    setOutcome("");
    if (session.isServer) {
      await call("POST /repositories/sync", { full });
      return setOutcome("The job is queued. The list above shows its progress.");
    }
    try {
      let answer = await call("POST /reindex", { full, waitMs });
      for (; !answer.snapshot; answer = await call("GET /resolve", { waitMs })) setProgress(answer.progress);
      setOutcome(
        full
          ? "The index was rebuilt."
          : `The index is up to date. ${plural(answer.work?.filesChanged ?? 0, "file")} had changed.`,
      );
    } finally {
      setProgress(undefined);
    }
    resolved.reload();
    stats.reload();
  }

  const { revision, watching, warnings = [] } = resolved.data ?? {};
  const actions = may(session, "write") && [
    <button disabled={action.running} onClick={() => action.run(() => reindex(false))}>
      <Icon name="refresh" />
      Reindex
    </button>,
    <button
      disabled={action.running}
      title="Parses and links every file anew"
      onClick={() => action.run(() => reindex(true))}
    >
      Rebuild in full
    </button>,
  ];
  return (
    <>
      <Card
        title={`Index of ${session.repository}`}
        lead={revision && (watching ? `${revision} · follows each save` : revision)}
        actions={actions}
      >
        {progress && <Progress progress={progress} />}
        <Problem error={action.error} />
        {outcome && (
          <Notice tone="good" onClose={() => setOutcome("")}>
            {outcome}
          </Notice>
        )}
        {warnings.map((warning) => (
          <Notice tone="warn">{capitalized(warning)}</Notice>
        ))}
        <Loaded inline load={resolved.data ? stats : { ...resolved, data: undefined }}>
          {({ files, languages, edges, snapshots, diskBytes }) => {
            const figures: [string, string][] = [
              ["Files", count(files)],
              ["Symbols", count(sum(languages.map(({ symbols }) => symbols)))],
              ["Edges", count(sum(edges.map((edge) => edge.count)))],
              ["Snapshots", count(snapshots)],
            ];
            if (diskBytes > 0) figures.push(["On disk, all repositories", bytes(diskBytes)]);
            return <Figures figures={figures} />;
          }}
        </Loaded>
      </Card>
      {stats.data && <Details stats={stats.data} />}
    </>
  );
}
