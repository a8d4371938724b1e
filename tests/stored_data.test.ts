// This build opens the data folders and backups of every released format, whole. compatibility/story.ts says what is in them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { describe, test, type TestContext } from "node:test";
import { type Ask, assertAsRecorded, type Recorded } from "./compatibility/answers.ts";
import { type Contents, dataFolder, formatsOf } from "./compatibility/make_data.ts";
import { askLaptop, askServer, serverVariables } from "./compatibility/places.ts";
import { Sandbox } from "./support/sandbox.ts";
import { TeamServer } from "./support/server.ts";

const archives = fs.readdirSync(dataFolder);
/** How long a process runs before its first collection, which ends what is past its retention. */
const FIRST_COLLECTION_MS = 30_000;

function unpack(t: TestContext, archive: string): { box: Sandbox; contents: Contents } {
  const box = new Sandbox(t, {});
  execFileSync("tar", ["--extract", "--no-same-owner", "--file", path.join(dataFolder, archive), "-C", box.root]);
  return { box, contents: JSON.parse(fs.readFileSync(path.join(box.root, "contents.json"), "utf8")) as Contents };
}

async function assertAnswers(ask: Ask, recorded: Recorded[]): Promise<void> {
  assert.notEqual(recorded.length, 0);
  await Promise.all(recorded.map(async (each) => assertAsRecorded(await ask(each.question), each)));
}

const assertLastingAnswers = (ask: Ask, all: Recorded[]) => assertAnswers(ask, all.filter((each) => !each.expires));

async function assertExpiringAnswers(t: TestContext, start: () => Promise<unknown>, ask: Ask, all: Recorded[]): Promise<void> {
  const began = performance.now();
  await start();
  await assertAnswers(ask, all.filter((each) => each.expires)).catch((error: unknown) => {
    if (performance.now() - began < FIRST_COLLECTION_MS) throw error;
    t.diagnostic("The machine was so slow that the past had expired before it was asked about.");
  });
}

async function assertKnowledge(box: Sandbox): Promise<void> {
  const cases: [string[], RegExp, RegExp?][] = [
    [["Ovens"], /Night shift/, /Morning shift/],
    [["Ovens", "--at", "2025-01-15"], /Morning shift/, /Night shift/],
    [["Ovens", "--at", "2025-02-15", "--known-at", "2025-03-04"], /Morning shift/, /Night shift/],
    [["Rye flour", "--at", "2024-07-01"], /South Mill/, /North Mill/],
    [["Rye flour", "--at", "2024-07-01", "--known-at", "2025-03-04"], /North Mill/, /South Mill/],
    [["when does the shop open"], /docs\/handbook.md[^]*opens at six/, /opens at seven/],
    [["when does the shop open", "--at", "2025-03-04"], /opens at seven/, /opens at six/],
    [["crumbs"], /Crème brûlée/],
    [["--speaker", "Driver"], /The van leaves at seven/],
    [["Warm room"], /Proofing room[^]*"celsius":27/],
    [["--timeline", "--limit", "1000", "--max-tokens", "100000"], /North Mill/, /4711/],
  ];
  for (const [args, present, absent] of cases) {
    const answer = await box.ask("knowledge", "recall", ...args);
    assert.match(answer, present);
    if (absent) assert.doesNotMatch(answer, absent);
  }
}

function assertFollowsNote(impact: string): void {
  assert.match(impact, /Order\.total/);
  assert.match(impact, /renamed from price_of[^]*Prices include tax|Prices include tax[^]*renamed from price_of/);
}

async function prepareServer(t: TestContext): Promise<TeamServer> {
  const server = await TeamServer.prepare({ env: { ...serverVariables, CODELORE_ALLOWED_GIT_HOSTS: "" } });
  t.after(() => server.stop());
  return server;
}

async function assertServer(server: TeamServer, contents: Contents): Promise<void> {
  await assertLastingAnswers(askServer(server), contents.server);
  const { valid, expired, revoked } = contents.secrets;
  assertFollowsNote(await server.askTool("impact", { symbol: "unit_price" }, valid));
  assert.match(await server.askTool("search", { query: "deliveryFee", rev: "delivery" }, valid), /web\/fee\.ts:1/);
  for (const secret of [expired, revoked]) assert.equal((await server.fetch("/api/v1/me", {}, secret)).status, 401);
}

const teamNotes = (server: TeamServer) => server.ask("knowledge", "recall", "--team");

for (const archive of archives) {
  describe(archive, { concurrency: true }, () => {
    test("a laptop's data folder has its history and knowledge, also after a collection", async (t) => {
      const { box, contents } = unpack(t, archive);
      box.env.CODELORE_DATA_DIR = path.join(box.root, "laptop");
      const ask = askLaptop(box);
      await assertExpiringAnswers(t, () => ask("health"), ask, contents.laptop);
      await ask.stop();

      await assertLastingAnswers(ask, contents.laptop);
      await assertKnowledge(box);
      assertFollowsNote(await box.ask("impact", "unit_price"));
      assert.match(await box.ask("relations", "price_of", "--rev", "opening"), /Order\.total/);
      assert.match(await box.ask("usage"), /relations/);
      assert.match(await box.ask("call", "codebase", '{"action": "configure", "projectAction": "list"}'), /codelore-test-\w+\/project/);

      box.write({ "bakery/till.py": "from bakery.prices import unit_price\n\n\ndef ring_up():\n    unit_price('rye')\n" });
      assert.match(await box.ask("diff", "draft"), /free_loaf[^]*ring_up/);
      await box.ask("knowledge", "store", "--head-text", "Ovens", "--type", "OWNED_BY", "--tail-text", "Weekend shift");
      assert.doesNotMatch(await box.ask("knowledge", "recall", "Ovens"), /Night shift/);
    });

    test("a laptop's backup restores", async (t) => {
      const { box, contents } = unpack(t, archive);
      await box.ask("restore", path.join(box.root, "laptop-backup"));
      await assertLastingAnswers(askLaptop(box), contents.laptop);
      assertFollowsNote(await box.ask("impact", "unit_price"));
    });

    test("a killed server's data folder has its repositories, tokens and last write, also after a collection", async (t) => {
      const { box, contents } = unpack(t, archive);
      const server = await prepareServer(t);
      fs.cpSync(path.join(box.root, "server"), server.dataFolder("graph"), { recursive: true });
      await assertExpiringAnswers(t, () => server.start(), askServer(server), contents.server);
      assert.equal(await server.processes[0].stop(), 0);

      await server.start();
      await assertServer(server, contents);
      assert.match(await teamNotes(server), /The backup lacks this/);
      assert.match(await server.ask("export", "--rev", "spring"), /"unit_price"/);
      assert.match(await server.ask("log", "unit_price"), /2025-03-05.*\n +renamed[^]*2024-10-02.*\n +changed/);
      assert.match((await server.run(["search", "Order", "--known-at", "2025-03-04"])).stderr, /expired/);
      assert.ok(archives.includes(`${formatsOf(server.dataFolder("graph"))}.tar.gz`), "A format is new: run ./dev freeze --data.");
    });

    test("a server's backup restores", async (t) => {
      const { box, contents } = unpack(t, archive);
      const server = await prepareServer(t);
      const restored = await server.run(["restore", path.join(box.root, "server-backup")], { CODELORE_DATA_DIR: server.dataFolder("graph") });
      assert.equal(restored.code, 0, restored.stderr);
      await server.start();
      await assertServer(server, contents);
      assert.doesNotMatch(await teamNotes(server), /The backup lacks this/);
    });
  });
}

test("there is a stored data folder", () => assert.notDeepEqual(archives, []));
