// Steady writes and reads of knowledge, code and tokens through a cluster's front door.
import assert from "node:assert/strict";
import { exec } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type { Cluster } from "../../tests/cluster/cluster.ts";
import { contextOf, factsOf, resolve, set, timelineOf, valuesOf } from "../../tests/cluster/facts.ts";
import type { OriginRepository } from "../../tests/support/origin.ts";
import { until } from "../../tests/support/server_process.ts";
import { Phase, Series } from "./history.ts";

// A setting's timeline must fit in one answer, so each takes only this many writes.
const WRITES_A_SETTING = 50;

const settingOf = (number: number) => `counter${Math.floor(number / WRITES_A_SETTING)}`;
const numberIn = (text = "") => Number(/\d+/.exec(text)?.[0]);
export const versionOfCode = (number: number) => ({ "app.py": `def release():\n    return ${number}\n` });

export class Workload {
  readonly phases = [new Phase("No fault")];
  readonly series: Series[] = [];
  readonly violations: string[] = [];
  private readonly cluster: Cluster;
  private readonly loops: Promise<void>[] = [];
  private readonly checks: (() => Promise<string[]>)[] = [];
  private stopping = false;

  constructor(cluster: Cluster) {
    this.cluster = cluster;
  }

  useKnowledge(repository: string): void {
    const { door } = this.cluster;
    const series = this.newSeries(`knowledge of ${repository}`);
    this.repeat("writes", 400, async () => {
      const number = ++series.attempted;
      const written = await set(door, repository, settingOf(number), `n${number}`);
      series.acknowledge(number, written.knownAt);
      // The timeline would not show a write that was applied twice in a row, but its answer does.
      if (!written.added) this.violations.push(`${series.name}: write ${number} found itself stored`);
    });
    this.repeat("reads", 300, async () => {
      const floor = series.newest;
      if (floor === 0) return;
      const [value] = await valuesOf(door, repository, settingOf(floor));
      series.reads.push({ floor, saw: numberIn(value) });
    });
    this.checks.push(async () => {
      const applied = [];
      for (let first = 0; first <= series.attempted; first += WRITES_A_SETTING) {
        const items = await factsOf(door, repository, settingOf(first), { timeline: true });
        applied.push(...items.map((item) => ({ number: numberIn(item.tail?.text), time: item.validFrom })));
      }
      return series.violations(applied.sort((a, b) => Number(a.time) - Number(b.time)));
    });
  }

  /** A push counts as acknowledged once an answer has shown it. `origin` is at version 1. */
  useCode(repository: string, origin: OriginRepository): void {
    const { door } = this.cluster;
    const series = this.newSeries(`code of ${repository}`);
    const commits = ["", origin.git(["rev-parse", "HEAD"])];
    const sync = () => door.ask("RepositoryService.SyncRepository", { context: contextOf(repository) });
    series.acknowledge(++series.attempted);
    this.repeat("writes", 4000, async () => {
      fs.writeFileSync(path.join(origin.folder, "app.py"), versionOfCode(++series.attempted)["app.py"]);
      // Not origin.commit, which would hold up every other client while git runs.
      const script = "git -c user.name=bench -c user.email=bench@example.com commit -qam push && git rev-parse HEAD";
      commits.push((await promisify(exec)(script, { cwd: origin.folder })).stdout.trim());
      await sync();
    });
    this.repeat("reads", 500, async () => {
      const floor = series.newest;
      const { snapshot, commit } = await resolve(door, repository);
      const source = await door.ask("GraphService.ReadSource", { context: contextOf(repository), snapshot, path: "app.py" });
      // Polling may index a commit before its writer has noted it.
      const saw = commits.includes(commit) ? commits.indexOf(commit) : commits.length;
      if (!new RegExp(`return ${saw}\\b`).test(JSON.stringify(source))) this.violations.push(`${series.name}: version ${saw} has another's text`);
      series.reads.push({ floor, saw });
      series.acknowledge(saw);
    });
    this.checks.push(async () => {
      await sync();
      await until(`the last push to ${repository}`, async () => (await resolve(door, repository)).commit === commits.at(-1));
      const applied = (await timelineOf(door, repository)).map((state) => ({ number: commits.indexOf(state.commit) }));
      for (const { number } of applied) series.acknowledge(number);
      return series.violations(applied);
    });
  }

  useTokens(): void {
    const { door } = this.cluster;
    const series = this.newSeries("tokens");
    const revoked = new Set<string>();
    this.repeat("writes", 1500, async () => {
      const number = ++series.attempted;
      const request = { principal: `agent${number}`, grants: [{ repositories: "*", access: "ACCESS_READ" }] };
      const { token } = await door.ask<{ token: { id: string } }>("AccessService.CreateToken", request);
      series.acknowledge(number);
      await door.ask("AccessService.RevokeToken", { id: token.id });
      revoked.add(token.id);
    });
    this.checks.push(async () => {
      type Token = { id: string; principal: string; createdAt: string; revokedAt?: string };
      const { tokens } = await door.ask<{ tokens: Token[] }>("AccessService.ListTokens", { withEnded: true });
      tokens.sort((a, b) => Number(a.createdAt) - Number(b.createdAt));
      const alive = tokens.filter((token) => revoked.has(token.id) && !token.revokedAt);
      const applied = tokens.map((token) => ({ number: numberIn(token.principal) }));
      return [...series.violations(applied), ...alive.map((token) => `the revocation of ${token.principal} is lost`)];
    });
  }

  /** Stops the load, and adds to `violations` all that the history and the final state show. */
  async finish(): Promise<void> {
    this.stopping = true;
    await Promise.all(this.loops);
    for (const check of this.checks) this.violations.push(...(await check()));
    for (const { name, mustServe, reads } of this.phases) {
      if (mustServe && reads.failed > 0) this.violations.push(`${name}: ${reads.failed} reads failed (${reads.firstError})`);
      if (reads.done === 0) this.violations.push(`${name}: no read was served`);
    }
    assert.ok(this.series.every((series) => series.acknowledged.size > 1), "a writer got nothing done");
  }

  private newSeries(name: string): Series {
    this.series.push(new Series(name));
    return this.series[this.series.length - 1];
  }

  /** A call counts for the phase in which it ends. */
  private repeat(kind: "reads" | "writes", pause: number, call: () => Promise<void>): void {
    const loop = async () => {
      while (!this.stopping) {
        const began = performance.now();
        const error = await call().then(() => undefined, String);
        const tally = this.phases[this.phases.length - 1][kind];
        tally[error ? "failed" : "done"]++;
        tally.firstError ??= error?.split("\n")[0];
        tally.longest = Math.max(tally.longest, performance.now() - began);
        await sleep(pause);
      }
    };
    this.loops.push(loop());
  }
}
