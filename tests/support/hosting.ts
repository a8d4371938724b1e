// What the tests of a server's repositories share.
import { execFileSync } from "node:child_process";
import { createHmac } from "node:crypto";
import * as fs from "node:fs";
import * as path from "node:path";
import type { OriginRepository } from "./origin.ts";
import { type TeamServer, until } from "./server.ts";
import { freePort, ServerProcess } from "./server_process.ts";

export interface Listed {
  id: string;
  name: string;
  state: string;
  defaultBranch: string;
  branches: { name: string; commit: string }[];
  error: string;
  failures: number;
  progress?: { phase: string };
}

/** A project whose one function tells which version of it an answer is from. */
export const version = (name: string) => ({ "app.py": `def ${name}():\n    pass\n` });

/** That function's name, or the error. */
export async function versionOn(server: TeamServer, repo: string, more: object = {}): Promise<string> {
  const { text, isError } = await server.callTool("codebase", { action: "source", path: "app.py", repo, ...more });
  return isError ? text : (/def (\w+)/.exec(text)?.[1] ?? text);
}

export function untilVersion(server: TeamServer, repo: string, name: string, more: object = {}): Promise<boolean> {
  return until(`${repo} to have ${name}`, async () => (await versionOn(server, repo, more)) === name);
}

export async function listed(server: TeamServer, name: string): Promise<Listed | undefined> {
  const { repositories } = await server.json<{ repositories: Listed[] }>("repo", "list");
  return repositories.find((each) => each.name === name);
}

export function signedByGitHub(body: string, secret: string, event = "push"): Record<string, string> {
  return {
    "content-type": "application/json",
    "x-github-event": event,
    "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
  };
}

/** Tells the server of a push as GitHub does, and gives the status of HTTP. */
export async function announcePush(server: TeamServer, repository: OriginRepository, after = ""): Promise<number> {
  const body = JSON.stringify({ ref: "refs/heads/main", after, repository: { clone_url: repository.url } });
  const headers = signedByGitHub(body, server.webhookSecret);
  return (await server.fetch("/webhooks/github", { method: "POST", headers, body }, "")).status;
}

/** One more ingest process for a split server, with an empty disk. It has not started yet. */
export async function anotherWorker(server: TeamServer): Promise<ServerProcess> {
  const { flags, env } = server.process.ingest;
  return new ServerProcess(flags, {
    ...env,
    PATH: process.env.PATH ?? "",
    CODELORE_DATA_DIR: fs.mkdtempSync(path.join(server.root, "worker-")),
    CODELORE_INNER_ADDRESS: String(await freePort()),
    CODELORE_STATUS_ADDRESS: String(await freePort()),
  });
}

/** A `git` for a server's PATH, which notes its arguments and can be made to stall after a fetch. */
export class WatchedGit {
  private readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
    fs.mkdirSync(folder);
    const real = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
    const script = `#!/bin/sh
here=\${0%/*}
echo "$*" >> "$here/calls"
[ "$1" = fetch ] && [ -e "$here/stall" ] || exec '${real}' "$@"
'${real}' "$@" || exit
: > "$here/stalled"
while [ -e "$here/stall" ]; do sleep 0.05; done
`;
    fs.writeFileSync(path.join(folder, "git"), script, { mode: 0o755 });
  }

  get path(): string {
    return `${this.folder}:${process.env.PATH}`;
  }

  get calls(): string {
    return fs.readFileSync(path.join(this.folder, "calls"), "utf8");
  }

  /** Runs `start`, and waits until a fetch has ended but not returned. Gives what lets it return. */
  async stallAfterFetch(start: () => Promise<unknown>): Promise<() => void> {
    fs.rmSync(path.join(this.folder, "stalled"), { force: true });
    fs.writeFileSync(path.join(this.folder, "stall"), "");
    await start();
    await until("a fetch", () => fs.existsSync(path.join(this.folder, "stalled")));
    return () => fs.rmSync(path.join(this.folder, "stall"));
  }
}
