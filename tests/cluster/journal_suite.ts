// What both journals promise, tested through the front door of a server that has either.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import type { TeamServer } from "../support/server.ts";
import { until } from "../support/server_process.ts";
import type { Caller } from "./caller.ts";
import { contextOf, recall, resolve, set, timelineOf, valuesOf, type Written } from "./facts.ts";

export interface Deployment {
  server: TeamServer;
  door: Caller;
  /** Kills every process, and starts it again. */
  crash(): Promise<void>;
}

export function source(name: string): Record<string, string> {
  return { "app.py": `def ${name}():\n    return helper()\n\n\ndef helper():\n    return 1\n` };
}

/** Text that does not compress. */
function noise(seed: number, lines: number): string {
  return Array.from({ length: lines }, (_, i) => createHash("sha256").update(`${seed} ${i}`).digest("hex")).join("");
}

/** Leaves the repository "shop", with the function `checkout` and with `port` set to "v3". */
export function testJournal(deployment: () => Deployment): void {
  test("a branch's timeline has each push, and its past stays put", async () => {
    const { server, door } = deployment();
    const origin = await server.addRepository("shop", source("pay"));
    const first = await resolve(door, "shop");
    const second = origin.commit(source("checkout"));
    await door.ask("RepositoryService.SyncRepository", { context: contextOf("shop") });
    await until("the push to be indexed", async () => (await resolve(door, "shop")).commit === second);
    const timeline = await timelineOf(door, "shop");
    assert.deepEqual(timeline.map((state) => state.commit), [first.commit, second]);
    assert.equal((await resolve(door, "shop", { at: timeline[0].validFrom })).snapshot, first.snapshot);
    assert.match(await server.askTool("relations", { repo: "shop", symbol: "helper", direction: "callers" }), /checkout/);
  });

  test("a caller reads its own writes, whose system times grow", async () => {
    const { door } = deployment();
    const times: string[] = [];
    for (const value of ["v1", "v2", "v3"]) {
      times.push((await set(door, "shop", "port", value)).knownAt);
      assert.deepEqual(await valuesOf(door, "shop", "port"), [value]);
    }
    assert.ok(BigInt(times[0]) < BigInt(times[1]) && BigInt(times[1]) < BigInt(times[2]));
    assert.deepEqual(await valuesOf(door, "shop", "port", { moment: { knownAt: times[1] } }), ["v2"]);
    const justBefore = String(BigInt(times[1]) - 1n);
    assert.deepEqual(await valuesOf(door, "shop", "port", { moment: { knownAt: justBefore } }), ["v1"]);
  });

  test("an answer about code has each change to the team's knowledge at once", async () => {
    const { server } = deployment();
    const find = () => server.askTool("search", { action: "find", query: "helper", repo: "shop" });
    for (const word of ["cached", "private"]) {
      assert.doesNotMatch(await find(), /The result is/);
      const stored = await server.ask("knowledge", "store", "--team", `The result is ${word}.`, "--about", "helper", "--json");
      assert.match(await find(), new RegExp(`The result is ${word}`));
      await server.ask("knowledge", "retract", (JSON.parse(stored) as { items: { id: string }[] }).items[0].id, "--team");
    }
  });

  test("a system time that has been asked about gains no write, and one in the future is refused", async () => {
    const { door } = deployment();
    await set(door, "team", "owner", "payments");
    const moment = { knownAt: String(1000 * Date.now()) };
    const [before] = await Promise.all([valuesOf(door, "team", "owner", { moment }), set(door, "team", "owner", "search")]);
    assert.deepEqual(await valuesOf(door, "team", "owner", { moment }), before);
    const future = { context: contextOf("team"), moment: { knownAt: String(1000 * (Date.now() + 3_600_000)) } };
    assert.equal((await door.call("KnowledgeService.Recall", future)).code, "INVALID_ARGUMENT");
  });

  test("a refused write tells its writer why, and holds up no other", async () => {
    const { door } = deployment();
    const refusal = await door.call("KnowledgeService.Erase", { context: contextOf("shop"), source: "nowhere" });
    assert.deepEqual([refusal.code, refusal.error], ["NOT_FOUND", 'nothing has the source "nowhere"']);
    assert.ok((await set(door, "shop", "after", "refusal")).added);
  });

  test("writers at once each get a time of their own, and none is lost", async () => {
    const { door } = deployment();
    const values = Array.from({ length: 12 }, (_, i) => `n${i}`);
    const written = await Promise.all(values.map((value) => set(door, "shop", "contended", value)));
    const order = values.toSorted((a, b) => Number(BigInt(written[values.indexOf(a)].knownAt) - BigInt(written[values.indexOf(b)].knownAt)));
    assert.equal(new Set(written.map((each) => each.knownAt)).size, values.length);
    assert.deepEqual(await valuesOf(door, "shop", "contended", { timeline: true }), order);
  });

  test("a write of several megabytes appears whole", async () => {
    const { door } = deployment();
    const statements = Array.from({ length: 400 }, (_, i) => ({
      text: `part${i}`,
      type: "Bulk",
      properties: JSON.stringify({ noise: noise(i, 100) }),
    }));
    let written = false;
    const writing = door.ask<Written>("KnowledgeService.Remember", { context: contextOf("team"), statements });
    const watch = async () => {
      while (!written) assert.ok([0, 400].includes((await recall(door, "team", { type: "Bulk" })).length));
    };
    await Promise.all([writing.finally(() => (written = true)), watch()]);
    const items = await recall(door, "team", { type: "Bulk" });
    assert.deepEqual(items.map((item) => item.properties).sort(), statements.map((each) => each.properties).sort());
  });

  test("what was acknowledged survives the death of every process", async () => {
    const { server, door } = deployment();
    const make = (principal: string) =>
      door.ask<{ secret: string; token: { id: string } }>("AccessService.CreateToken", {
        principal,
        grants: [{ repositories: "shop", access: "ACCESS_READ" }],
      });
    const [kept, revoked] = [await make("reader"), await make("leaver")];
    await door.ask("AccessService.RevokeToken", { id: revoked.token.id });
    const before = await recall(door, "shop", { timeline: true });
    const timeline = await timelineOf(door, "shop");
    await deployment().crash();
    const stored = (items: typeof before) => items.map(({ id, knownFrom, validTo }) => [id, knownFrom, validTo]);
    assert.deepEqual(stored(await recall(door, "shop", { timeline: true })), stored(before));
    assert.deepEqual(await timelineOf(door, "shop"), timeline);
    const question = { action: "find", query: "checkout", repo: "shop" };
    assert.match(await server.askTool("search", question, kept.secret), /app\.py:1/);
    assert.equal((await server.callTool("search", question, revoked.secret)).status, 401);
  });
}
