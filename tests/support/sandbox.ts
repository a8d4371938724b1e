// A scratch project and data folder for one test, and the real binary to run on them.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

export const binary = path.resolve(process.env.CODELORE_BINARY ?? "bazel-bin/cli/codelore");

/** What `./dev sanitize` tells every process of the binary, such as where to write its reports. */
export const sanitizerOptions = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => name.endsWith("SAN_OPTIONS")),
) as Record<string, string>;

export type Files = Record<string, string | Buffer>;

export interface Outcome {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface HostStatus {
  pid: number;
  background: boolean;
  socket: string;
  metricsPort: number;
  files: number;
  skipped: { path: string; reason: string }[];
}

export class Sandbox {
  readonly root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "codelore-test-")));
  readonly project = path.join(this.root, "project");
  readonly env: Record<string, string> = {
    PATH: process.env.PATH ?? "",
    HOME: this.root,
    CODELORE_DATA_DIR: path.join(this.root, "data"),
    GIT_CONFIG_NOSYSTEM: "1",
    ...sanitizerOptions,
  };
  private readonly cleanups: (() => unknown)[] = [];

  constructor(t: TestContext, files: Files) {
    fs.mkdirSync(this.project);
    this.write(files);
    t.after(async () => {
      for (const cleanup of this.cleanups) await cleanup();
      await this.run("stop");
      fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
    });
  }

  /** Runs before the background process is stopped. */
  beforeStop(cleanup: () => unknown): void {
    this.cleanups.push(cleanup);
  }

  write(files: Files, folder = this.project): void {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      fs.writeFileSync(path.join(folder, name), content);
    }
  }

  git(args: string[], env: Record<string, string> = {}): string {
    const author = ["-c", "user.name=Ada", "-c", "user.email=ada@example.com"];
    return execFileSync("git", [...author, ...args], {
      cwd: this.project,
      env: { ...this.env, ...env },
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  }

  /** Commits all files, making the repository if need be. Gives the commit's id. */
  commit(subject: string, date = new Date().toISOString()): string {
    if (!fs.existsSync(path.join(this.project, ".git"))) this.git(["init", "-b", "main"]);
    this.git(["add", "-A"]);
    this.git(["commit", "-m", subject], { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
    return this.git(["rev-parse", "HEAD"]);
  }

  /** Settles only when the command has ended and nothing holds its pipes any more. */
  runProgram(program: string, args: string[], input = ""): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      const child = spawn(program, args, { cwd: this.project, env: this.env });
      const output = { stdout: "", stderr: "" };
      child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
      child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
      child.on("error", reject).on("close", (code) => resolve({ code, ...output }));
      child.stdin.on("error", () => {}).end(input);
    });
  }

  run(...args: string[]): Promise<Outcome> {
    return this.runProgram(binary, args);
  }

  /** The output of a command that must succeed. */
  async ask(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.run(...args);
    assert.equal(code, 0, `codelore ${args.join(" ")}: ${stderr}`);
    return stdout;
  }

  async json<T>(...args: string[]): Promise<T> {
    return JSON.parse(await this.ask(...args, "--json")) as T;
  }

  status(...args: string[]): Promise<HostStatus> {
    return this.json<HostStatus>("status", ...args);
  }

  async assertFails(args: string[], code: number, message: RegExp): Promise<void> {
    const outcome = await this.run(...args);
    assert.match(outcome.stderr, message);
    assert.deepEqual([outcome.code, outcome.stdout], [code, ""], args.join(" "));
  }
}

/** A process that has ended but is not yet reaped does not count. */
export function isRunning(pid: number): boolean {
  try {
    return !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

export async function untilEnded(pid: number): Promise<void> {
  while (isRunning(pid)) await sleep(10);
}
