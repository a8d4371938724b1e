// What a trial works with.
import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import { shop } from "../../tests/support/projects.ts";
import { binary, type Files, type Outcome, Sandbox } from "../../tests/support/sandbox.ts";
import { TeamServer } from "../../tests/support/server.ts";

/** A file, and the name of the test in it that tries the limit. */
export type Elsewhere = [file: string, test: string];
export type Trials = Record<string, Elsewhere | ((lab: Lab, ...figures: number[]) => Promise<void>)>;
type Attempt = (size: number) => Promise<Outcome>;

export class Lab {
  readonly t: TestContext;
  readonly box: Sandbox;

  constructor(t: TestContext) {
    this.t = t;
    this.box = new Sandbox(t, shop);
  }

  run(args: string[], input = ""): Promise<Outcome> {
    return this.box.runProgram(binary, ["--no-daemon", ...args], input);
  }

  call(tool: string, args: object, ...flags: string[]): Promise<Outcome> {
    return this.run(["call", tool, "-", ...flags], JSON.stringify(args));
  }

  async json<T>(tool: string, args: object): Promise<T> {
    return JSON.parse(succeeded(await this.call(tool, args, "--json"))) as T;
  }

  /** What `status` says once the project has these files too. */
  async statusWith(files: Files, ...flags: string[]): Promise<string> {
    this.box.write(files);
    return succeeded(await this.run(["status", ...flags]));
  }

  async server(): Promise<TeamServer> {
    const server = await TeamServer.start();
    this.t.after(() => server.stop());
    return server;
  }
}

export function succeeded({ code, stdout, stderr }: Outcome): string {
  assert.equal(code, 0, stderr.slice(0, 500));
  return stdout;
}

export function assertRefused({ code, stdout, stderr }: Outcome, refusal: RegExp): void {
  assert.ok(code === 1 || code === 2, `it ended with ${code}: ${(stdout + stderr).slice(0, 500)}`);
  assert.match(stderr, refusal);
  assert.ok(stderr.length < 4000, "the refusal is no short message");
}

/** `attempt` succeeds at `limit`, and is refused one past it, and for any cause at three times as much. */
export async function edge(limit: number, refusal: RegExp, attempt: Attempt): Promise<void> {
  succeeded(await attempt(limit));
  assertRefused(await attempt(limit + 1), refusal);
  assertRefused(await attempt(3 * limit), /\w/);
}

/** For an input whose size is only near what the limit counts. */
export async function nearEdge(limit: number, refusal: RegExp, attempt: Attempt): Promise<void> {
  succeeded(await attempt(Math.floor(0.9 * limit)));
  assertRefused(await attempt(Math.ceil(1.1 * limit)), refusal);
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Text of exactly that many bytes, in lines. */
export function prose(bytes: number): string {
  return "".padEnd(bytes - 1, "the cart adds up its prices and rounds them down.\n") + ".";
}
