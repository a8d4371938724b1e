// What stands in for an answer that is empty, late or has failed.
import type { ComponentChildren } from "preact";
import { ApiError } from "../api/client.ts";
import type { Load } from "../api/hooks.ts";
import type { IndexProgress } from "../api/schema.ts";
import { capitalized, count } from "./format.ts";
import { Icon, type IconName } from "./icon.tsx";

export function Empty(props: { icon: IconName; title: string; children?: ComponentChildren }) {
  return (
    <div class="state">
      <span class="state-icon">
        <Icon name={props.icon} />
      </span>
      <h2>{props.title}</h2>
      <div class="state-text">{props.children}</div>
    </div>
  );
}

export function Loading() {
  return (
    <div class="state loading" role="status" aria-label="Loading">
      <span class="spinner" />
    </div>
  );
}

export function Progress({ progress }: { progress: IndexProgress }) {
  const { phase, filesDone, filesTotal } = progress;
  return (
    <div class="progress" role="status">
      {filesTotal ? <progress value={filesDone} max={filesTotal} /> : <progress />}
      <span>
        {capitalized(phase || "starting")}
        {filesTotal > 0 && ` ${count(filesDone)} of ${count(filesTotal)} files`}
      </span>
    </div>
  );
}

const failureTitles: Record<string, string> = {
  DEADLINE_EXCEEDED: "That took too long",
  FAILED_PRECONDITION: "That is not available",
  INVALID_ARGUMENT: "That cannot be answered",
  NOT_FOUND: "Not found",
  OUT_OF_RANGE: "Not found",
  PERMISSION_DENIED: "You do not have access to this",
  RESOURCE_EXHAUSTED: "A limit was reached",
  UNAVAILABLE: "A service is not available",
  UNREACHABLE: "Cannot reach Codelore",
};

export function Failure(props: { error: Error; retry?: () => void; children?: ComponentChildren }) {
  const code = props.error instanceof ApiError ? props.error.code : "";
  return (
    <div class="failure" role="alert">
      <Empty
        icon={code === "PERMISSION_DENIED" ? "lock" : "alert"}
        title={failureTitles[code] ?? "Something went wrong"}
      >
        <p>{capitalized(props.error.message)}</p>
        <div class="actions">
          {props.retry && <button onClick={props.retry}>Try again</button>}
          {props.children}
        </div>
      </Empty>
    </div>
  );
}

/** A failure within a form or a section. */
export function Problem({ error }: { error?: Error }) {
  if (!error) return null;
  return (
    <p class="notice bad" role="alert">
      <Icon name="alert" />
      <span>{capitalized(error.message)}</span>
    </p>
  );
}

interface LoadedProps<T> {
  load: Load<T> & { progress?: IndexProgress };
  /** Takes the room of a line or two, and not of a page. */
  inline?: boolean;
  /** A way out of a failure, besides trying again. */
  escape?: ComponentChildren;
  children: (data: T) => ComponentChildren;
}

export function Loaded<T>({ load, inline, escape, children }: LoadedProps<T>) {
  if (load.error && inline) return <Problem error={load.error} />;
  if (load.error) {
    return (
      <Failure error={load.error} retry={load.retry}>
        {escape}
      </Failure>
    );
  }
  if (load.data !== undefined) return <>{children(load.data)}</>;
  if (load.progress && inline) return <Progress progress={load.progress} />;
  if (load.progress) {
    return (
      <Empty icon="graph" title="Indexing this revision">
        <p>This happens once. After that only what changes is read.</p>
        <Progress progress={load.progress} />
      </Empty>
    );
  }
  return inline ? <div class="skeleton loading" role="status" aria-label="Loading" /> : <Loading />;
}
