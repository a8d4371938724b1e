// Runs the programs that check deploy/, and servers that a test ends again.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { programsOf, root } from "../support/dev.ts";

export const chart = path.join(root, "deploy/helm/codelore");
export const clusterValues = path.join(root, "deploy/helm/cluster.yaml");
export const programsPath = [await programsOf("deploy"), await programsOf("package"), process.env.PATH].join(":");

/** The output of a program that must succeed. The error has what it printed. */
export function run(program: string, args: string[], env: Record<string, string> = {}, input = ""): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { cwd: root, env: { PATH: programsPath, ...env }, maxBuffer: 1 << 26 };
    const child = execFile(program, args, options, (error, stdout) => (error ? reject(new Error(error.message + stdout)) : resolve(stdout)));
    child.stdin?.on("error", () => {}).end(input);
  });
}

const running = new Set<Process>();
process.once("exit", () => running.forEach((each) => each.stop()));

export class Process {
  log = "";
  readonly ended: Promise<number | null>;
  private readonly child;

  constructor(program: string, args: string[], env: Record<string, string>) {
    this.child = spawn(program, args, { env, cwd: "/", stdio: ["ignore", "pipe", "pipe"] });
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => (this.log = (this.log + text).slice(-4000)));
    }
    this.ended = once(this.child, "close").then(([code]) => (running.delete(this), code));
    running.add(this);
  }

  /** Waits until the check passes. One that throws has not passed. */
  async until(check: () => Promise<unknown>): Promise<void> {
    const deadline = Date.now() + 180_000;
    while (!(await check().catch(() => false))) {
      if (!running.has(this) || Date.now() > deadline) throw new Error(`${this.child.spawnargs.join(" ")} did not come up:\n${this.log}`);
      await sleep(200);
    }
  }

  stop(signal: NodeJS.Signals = "SIGKILL"): Promise<number | null> {
    this.child.kill(signal);
    return this.ended;
  }
}
