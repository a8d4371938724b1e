// A team server's repositories, with their jobs as they run.
import { useState } from "preact/hooks";
import { call } from "../api/client.ts";
import { useAction, useLoad, useRefresh } from "../api/hooks.ts";
import type { Repository } from "../api/schema.ts";
import { amend, urlOf, urlWith } from "../app/route.ts";
import { may, useSession } from "../app/session.ts";
import { Check, Field, useDraft } from "../ui/controls.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { ago, capitalized, moment, plural } from "../ui/format.ts";
import { Icon } from "../ui/icon.tsx";
import { Card, Table } from "../ui/page.tsx";
import { Named, Tag } from "../ui/rows.tsx";
import { Loaded, Problem, Progress } from "../ui/states.tsx";

const stateTones: Record<string, string> = {
  ready: "added",
  queued: "changed",
  indexing: "folder",
  failing: "removed",
};

function AddRepository({ onClose, onDone }: { onClose: () => void; onDone: () => void }) {
  const url = useDraft();
  const name = useDraft();
  const branches = useDraft();
  async function add() {
    const branchPatterns = branches.value.split(/[\s,]+/).filter(Boolean);
    await call(
      "POST /repositories",
      { url: url.value.trim(), name: name.value.trim(), branchPatterns },
      { repo: "" },
    );
    onDone();
  }
  return (
    <FormDialog title="Add a repository" verb="Add repository" onSubmit={add} onClose={onClose}>
      <Field label="Git URL" hint="Without a password: the server keeps credentials in its own files.">
        <input
          type="text"
          required
          spellcheck={false}
          placeholder="https://git.example.com/acme/payments.git"
          {...url}
        />
      </Field>
      <div class="pair">
        <Field label="Name" hint="Optional. The default is the URL’s path.">
          <input type="text" spellcheck={false} {...name} />
        </Field>
        <Field label="More branches" hint="Optional, such as release/*.">
          <input type="text" spellcheck={false} {...branches} />
        </Field>
      </div>
    </FormDialog>
  );
}

function RemoveRepository({
  name,
  onClose,
  onDone,
}: {
  name: string;
  onClose: () => void;
  onDone: () => void;
}) {
  const session = useSession();
  const [keepKnowledge, setKeepKnowledge] = useState(true);
  async function remove() {
    await call("POST /repositories/remove", { keepKnowledge }, { repo: name });
    if (name !== session.repository) return onDone();
    session.restart();
    amend(urlWith({ repo: "" }));
  }
  return (
    <FormDialog title={`Remove ${name}?`} verb="Remove" isDangerous onSubmit={remove} onClose={onClose}>
      <p>Its index and history are deleted from this server. The git repository itself is not touched.</p>
      <Check
        label="Keep what the team knows about it, for when it is added again"
        checked={keepKnowledge}
        onChange={setKeepKnowledge}
      />
    </FormDialog>
  );
}

function State({ repository }: { repository: Repository }) {
  const { state, progress, error, retryAt, warnings } = repository;
  return (
    <div class="job">
      {state === "indexing" && progress ? (
        <Progress progress={progress} />
      ) : (
        <Tag tone={stateTones[state]}>{capitalized(state)}</Tag>
      )}
      {error && <span class="small">{error}</span>}
      {error && retryAt > 0 && <span class="muted small">Next try: {moment(retryAt)}</span>}
      {warnings.map((warning) => (
        <span class="muted small">{capitalized(warning)}</span>
      ))}
    </div>
  );
}

export function Repositories() {
  const session = useSession();
  const load = useLoad("repositories", (signal) => call("GET /repositories", {}, { signal, repo: "" }));
  const isBusy = load.data?.repositories.some(({ state }) => state !== "ready" && state !== "failing");
  useRefresh(load, isBusy ? 700 : 4000);
  const action = useAction();
  const [isAdding, setAdding] = useState(false);
  const [removing, setRemoving] = useState<string>();
  const onDone = () => {
    load.reload();
    session.refresh();
  };

  const rowOf = (repository: Repository) => {
    const { name, url, branches, indexedAt } = repository;
    const sync = () =>
      action.run(() => call("POST /repositories/sync", {}, { repo: name }).then(load.reload));
    return [
      <a class="row" href={urlOf("operations", { repo: name })} aria-current={name === session.repository}>
        <Icon name="repository" />
        <Named name={name} detail={url} />
      </a>,
      <State repository={repository} />,
      <span title={branches.map((branch) => branch.name).join("\n")}>
        {branches.length > 1 ? plural(branches.length, "branch", "branches") : (branches[0]?.name ?? "None")}
      </span>,
      indexedAt ? ago(indexedAt) : "Never",
      <div class="actions end">
        {may(session, "write", name) && (
          <button class="link" aria-label={`Fetch ${name} now`} onClick={sync}>
            Fetch now
          </button>
        )}
        {may(session, "admin", name) && (
          <button class="link" aria-label={`Remove ${name}`} onClick={() => setRemoving(name)}>
            Remove
          </button>
        )}
      </div>,
    ];
  };

  const add = session.me.everywhere === "admin" && (
    <button onClick={() => setAdding(true)}>
      <Icon name="plus" />
      Add a repository
    </button>
  );
  return (
    <Card title="Repositories" actions={add}>
      <Problem error={action.error} />
      <Loaded inline load={load}>
        {({ repositories }) =>
          repositories.length === 0 ? (
            <p class="muted">
              There are none that you may read. The server mirrors and indexes each one that is added.
            </p>
          ) : (
            <Table
              label="Repositories"
              headings={["Repository", "State", "Branches", "Last indexed", "#Actions"]}
              rows={repositories.map(rowOf)}
            />
          )
        }
      </Loaded>
      {isAdding && <AddRepository onClose={() => setAdding(false)} onDone={onDone} />}
      {removing && (
        <RemoveRepository name={removing} onClose={() => setRemoving(undefined)} onDone={onDone} />
      )}
    </Card>
  );
}
