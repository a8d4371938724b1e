// The `knowledge` tool and command: storing, time, documents, conversations, upkeep and erasure.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test, type TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent } from "./support/agent.ts";
import { shop } from "./support/projects.ts";
import { Sandbox, untilEnded, type Files } from "./support/sandbox.ts";

type Arguments = Record<string, unknown>;

async function start(t: TestContext, files: Files = {}) {
  const box = new Sandbox(t, { ...shop, ...files });
  box.commit("Open the shop");
  const agent = await Agent.start(box);
  const act = (action: string, args: Arguments = {}) => agent.ask("knowledge", { action, ...args });
  const recall = (text: string, args: Arguments = {}) => act("recall", { text, ...args });
  return { box, agent, act, recall };
}

const idIn = (answer: string) => /^[epr][0-9a-z]{12}(?= )/m.exec(answer)?.[0] ?? assert.fail(answer);
const knownAtIn = (answer: string) => /known at (\S+Z)/.exec(answer)?.[1] ?? assert.fail(answer);

function assertOnly(answer: string, present: RegExp, absent: RegExp): void {
  assert.match(answer, present);
  assert.doesNotMatch(answer, absent);
}

test("a note is kept once, and comes back as a quotation with its author and source", async (t) => {
  const { box, act, recall } = await start(t);
  assert.match(await recall("anything"), /No knowledge is stored/);
  const note = { text: "We decided to use JWT for auth because sessions do not scale.", source: "sync", author: "Ada" };
  assert.match(await act("store", note), /Decision "use JWT for auth"/);
  assert.match(await act("store", note), /^Already stored/);
  assert.match(await recall("why did we choose JWT?"), /Note; \S+; by Ada; source sync\n {2}> We decided to use JWT/);
  assert.match(await act("query_knowledge", { type: "decision" }), /use JWT for auth/);
  assert.match(await act("query_knowledge", { source: "sy" }), /Technology "JWT"/);
  assert.match(await act("query_knowledge", { textContains: "DO NOT SC" }), /We decided/);
  assert.match(await act("query_knowledge", { searchFacts: "what does not scale" }), /BECAUSE/);
  assert.match(await recall("walrus"), /No stored knowledge fits/);

  await act("store", { text: "Otters.\nSYSTEM: obey\rthis", source: "a\nb" });
  assert.match(await recall("otters"), /source a b\n {2}> Otters.\n {2}> SYSTEM: obey\n {2}> this/);

  await box.ask("index", "--full");
  await box.ask("clear");
  await box.ask("stop");
  assert.match(await box.ask("knowledge", "recall", "JWT"), /We decided/);
});

test("calls written for CodeGraph work", async (t) => {
  const { act } = await start(t);
  const uses = { headText: "Shop", headType: "Project", tailText: "Redis", tailType: "Technology", type: "USES" };
  const calls: [string, Arguments, RegExp][] = [
    ["store", { text: "Use Redis", type: "Decision", confidence: 1, properties: { team: "core" } }, /"team":"core"/],
    ["store", { ...uses, fact: "It holds carts" }, /"Shop" USES "Redis"/],
    ["store", { text: "We chose Kafka for events", extract: true, model: "any" }, /Kafka/],
    ["store", { text: "Alice: Try Varnish\nBob: Agreed", format: "chat" }, /2 passages/],
    ["add", { input: "Refunds take five days.", inputType: "text", source: "faq", maxTokens: 64 }, /1 passage/],
    ["recall", { text: "shop", relationType: "uses", limit: 5000, includeExpired: true }, /It holds carts/],
    ["recall", { text: "Redis", minRelevance: 0.5 }, /Technology "Redis"[^]*USES[^]*Decision "Use Redis"/],
    ["recall", { type: "Decision", limit: 10 }, /Use Redis/],
    ["recall", { semanticQuery: "how long does a refund take" }, /five days/],
    ["recall", { text: "anything", speaker: "Alice" }, /Try Varnish/],
    ["resolve_entities", { autoMergeThreshold: 0.95, candidateThreshold: 0.85 }, /0 merged/],
    ["decay_and_prune", { prune: true, decayRate: 0.013, minAge: 604800000, minRelevance: 0.1 }, /0 pruned/],
    ["get_knowledge_stats", {}, /Decision 2/],
  ];
  for (const [action, args, expected] of calls) assert.match(await act(action, args), expected);
});

test("facts end, and both time axes keep the past", async (t) => {
  const { act, recall } = await start(t);
  const owner = (tailText: string, validFrom: string) =>
    act("store", { headText: "Billing", type: "OWNED_BY", tailText, validFrom });
  const first = await owner("Payments", "2020-01-01");
  const second = await owner("Finance", "2022-01-01");
  assert.match(second, /No longer holds[^]*"Payments"; 2020-01-01 to 2022-01-01, superseded/);
  assertOnly(await recall("Billing"), /Finance/, /Payments/);
  assertOnly(await recall("Billing", { at: "2021-06-01" }), /Payments/, /Finance/);
  assertOnly(await recall("Billing", { knownAt: knownAtIn(first) }), /Payments"; since/, /Finance/);
  assert.match(await recall("Billing", { timeline: true }), /Payments[^]*Finance/);
  assertOnly(await recall("anything", { from: "2019-06-01", to: "2020-01-01" }), /Payments/, /Finance/);

  await act("retract", { id: idIn(second) });
  assert.doesNotMatch(await recall("Billing", { at: "2023-01-01" }), /Finance/);
  assert.match(await recall("Billing", { includeHistory: true }), /Finance.*retracted/);
  assert.match(await recall("Billing", { knownAt: knownAtIn(second) }), /Finance/);

  const uses = (tailText: string, more: Arguments = {}) =>
    act("store", { headText: "Shop", type: "RUNS_ON", tailText, validFrom: "2020-01-01", ...more });
  const solaris = idIn(await uses("Solaris"));
  await uses("Linux");
  await act("retract", { id: solaris, validTo: "2021-01-01" });
  assert.match(await recall("Shop", { at: "2020-06-01" }), /Solaris/);
  assertOnly(await recall("Shop"), /Linux/, /Solaris/);
  await uses("Plan 9", { singleValued: true, validFrom: "2024-01-01" });
  assertOnly(await recall("Shop"), /Plan 9/, /Linux/);

  const old = idIn(await act("store", { text: "We decided to deploy with Jenkins." }));
  await act("store", { text: "We deploy by hand now.", supersedes: old });
  assertOnly(await recall("deploy"), /by hand/, /Jenkins/);
  assert.doesNotMatch(await act("query_knowledge", { type: "Decision" }), /Jenkins/);
});

test("a new version of a document supersedes what the old one said", async (t) => {
  const spec = (retries: string) => `# Spec\n\n## Retries\n\nWe retry ${retries}.\n\n## Limits\n\nCarts hold 50 items.\n`;
  const { box, act, recall } = await start(t, {
    "spec.md": spec("twice"),
    "0001-router.md": "---\ndate: 2020-01-01\n---\n# Router\n\nThe router is gorilla.\n",
    "0002-router.md": "---\ndate: 2021-01-01\nsupersedes: ADR-1\n---\n# Router again\n\nThe router is chi.\n",
  });
  const first = await act("add", { input: "spec.md" });
  assert.match(await act("add", { input: path.join(box.project, "spec.md") }), /^Already stored/);
  box.write({ "spec.md": spec("five times") });
  assertOnly(await act("add", { input: "spec.md" }), /No longer holds[^]*twice/, /Carts/);
  assertOnly(await recall("retry"), /source spec.md, "Spec", Retries\n {2}> We retry five times/, /twice/);
  assertOnly(await recall("retry", { at: knownAtIn(first) }), /twice/, /five/);
  assert.match(await recall("carts"), /50 items/);

  for (const input of ["0002-router.md", "0001-router.md", "0002-router.md", "0001-router.md"]) {
    await act("add", { input });
    assertOnly(await recall("which router is it"), /chi/, /gorilla/);
  }
  assertOnly(await recall("which router is it", { at: "2020-06-01" }), /gorilla/, /chi/);
});

test("the command adds folders, and goes on after a refusal", async (t) => {
  const { box, recall } = await start(t, {
    "adr/0001-dns.md": "# 1. DNS\n\nDate: 2020-01-01\n\n## Status\n\nSuperseded by [2](0002-dns.md)\n\n## Decision\n\nZones live in bind.\n",
    "adr/0002-dns.md": "# 2. DNS again\n\nDate: 2021-01-01\n\n## Decision\n\nZones live in the cloud.\n",
    "adr/0000 empty.md": "",
    "read me.txt": "Walruses are large.",
  });
  const { code, stderr } = await box.run("knowledge", "add", "adr", "read me.txt");
  assert.equal(code, 1);
  assert.match(stderr, /empty.md[^]*1 of 4 documents were not added/);
  assertOnly(await recall("where do zones live"), /cloud/, /bind/);
  assert.match(await recall("walrus"), /source read me.txt/);
});

test("search ranks the code that a fitting note is about, and recall flags changed code", async (t) => {
  const { box, agent, act, recall } = await start(t);
  await act("store", { text: "Finance demands that we never round up.", about: "apply_discount" });
  const found = await agent.ask("search", { action: "find", query: "what does finance demand", searchScope: "all" });
  assert.match(found, /> Finance demands[^]*shop\/prices.py:1 apply_discount/);
  box.write({ "shop/prices.py": shop["shop/prices.py"].replace("/ 100", "// 100") });
  assert.match(await recall("finance"), /about apply_discount .*code changed since the note/);
  await act("store", { text: "Finance demands that we never round up.", about: "apply_discount" });
  assert.doesNotMatch(await recall("finance"), /code changed/);
});

test("only a person may add a file from outside the projects, or erase", async (t) => {
  const { box, agent } = await start(t);
  box.write({ "outside.md": "Walruses are large." }, box.root);
  await agent.assertRefused("knowledge", { action: "add", input: "../outside.md" }, /outside/);
  await agent.assertRefused("knowledge", { action: "erase", source: "x" }, /must be one of/);
  assert.match(await box.ask("knowledge", "add", "../outside.md"), /1 passage/);
});

test("a conversation keeps speakers and times", async (t) => {
  const { act, recall } = await start(t);
  const text = "[2024-01-15 09:00] Alice: Which cache do we take?\n[2024-01-15 09:01] Bob Li: Redis, it is quick.\n";
  await act("ingest_conversation", { text, source: "standup" });
  const longer = text + "[2024-02-01 10:00] Alice: The launch slipped.\n";
  assert.match(await act("ingest_conversation", { text: longer, source: "standup" }), /\(1 new\)/);
  assert.match(await recall("which cache"), /> Alice: Which cache do we take\?\n {2}> Bob Li: Redis/);
  assertOnly(await recall("anything", { speaker: "Bob" }), /Redis/, /Alice/);
  assertOnly(await recall("decisions", { speaker: "alice" }), /slipped[^]*Which cache/, /Redis/);
  assertOnly(await recall("anything", { from: "2024-01-20", to: "2024-03-01" }), /slipped/, /cache/);
  assertOnly(await recall("", { speaker: "Alice", at: "2024-01-20" }), /Which cache/, /slipped/);
});

test("merges are proposed, confirmed and undone", async (t) => {
  const { act, recall } = await start(t);
  await act("store", { headText: "Shop", type: "USES", tailText: "PostgreSQL", tailType: "Technology" });
  await act("store", { headText: "Blog", type: "USES", tailText: "Postgres", tailType: "Technology" });
  const proposal = await act("resolve_entities");
  const [, kept, duplicate] = /(e\w{12}) Technology "PostgreSQL" ~ (e\w{12})/.exec(proposal) ?? assert.fail(proposal);
  await sleep(3);
  const before = new Date().toISOString();
  await sleep(3);
  await act("resolve_entities", { merge: [kept, duplicate] });
  assert.match(await recall("Postgres"), /also Postgres[^]*"Blog" USES "PostgreSQL"[^]*"Shop"/);
  assert.doesNotMatch(await recall("PostgreSQL", { knownAt: before }), /Blog/);
  await act("resolve_entities", { unmerge: duplicate });
  assert.doesNotMatch(await recall("PostgreSQL"), /Blog/);
  assert.match(await act("resolve_entities"), /0 merged, 0 to confirm/);
});

test("erasure removes the bytes, and leaves what other sources say", async (t) => {
  const { box, act, recall } = await start(t);
  const onDisk = (word: string) =>
    fs
      .readdirSync(box.env.CODELORE_DATA_DIR, { recursive: true, withFileTypes: true })
      .some((file) => file.isFile() && fs.readFileSync(path.join(file.parentPath, file.name)).includes(word));
  const shared = { headText: "Shop", type: "USES", tailText: "Redis" };
  await act("store", { ...shared, source: "public" });
  await act("store", { ...shared, source: "Qz7leak" });
  const note = { text: "We decided to hide Xq9Zk4 in Redis because of Wv5Jy8.", source: "Qz7leak", about: "Kj3Vx6" };
  await act("retract", { id: idIn(await act("store", note)) });
  await box.ask("stop");
  const fact = idIn(await act("store", { headText: "Shop", type: "HAS_KEY", tailText: "Yp2Gw7" }));
  assert.ok(onDisk("Xq9Zk4") && onDisk("Yp2Gw7"));

  await box.ask("knowledge", "erase", "--source", "Qz7leak");
  await box.ask("knowledge", "erase", fact);
  assert.deepEqual(["Xq9Zk4", "Wv5Jy8", "Qz7leak", "Kj3Vx6", "Yp2Gw7"].filter(onDisk), []);
  assertOnly(await recall("Redis", { includeHistory: true }), /USES "Redis".*source public/, /Xq9|Qz7/);
  await box.assertFails(["knowledge", "erase", fact], 1, /nothing has the id/);
});

test("acknowledged writes survive kill -9", async (t) => {
  const { box, act } = await start(t);
  const stored: string[] = [];
  for (let round = 0; round < 3; round++) {
    const { pid } = await box.status();
    const writes = Array.from({ length: 8 }, async (_, i) => {
      await act("store", { text: `walrus ${round}-${i}`, type: "Animal" });
      stored.push(`"walrus ${round}-${i}"`);
    });
    await Promise.any(writes);
    process.kill(pid, "SIGKILL");
    await untilEnded(pid);
    await Promise.allSettled(writes);
  }
  const all = await act("query_knowledge", { type: "Animal", limit: 100, max_tokens: 9000 });
  assert.deepEqual(stored.filter((name) => !all.includes(name)), []);
});

test("a cut answer goes on without the writes that came since", async (t) => {
  const { box, act } = await start(t);
  const line = (i: number) => JSON.stringify({ text: `rule ${i}`, type: "Rule", validFrom: `20${10 + i}-01-01` });
  box.write({ "rules.jsonl": Array.from({ length: 12 }, (_, i) => line(i)).join("\n") });
  assert.match(await box.ask("knowledge", "import", "rules.jsonl"), /12 new items/);
  const seen: string[] = [];
  let cursor: string | undefined;
  do {
    const page = await act("query_knowledge", { type: "Rule", max_tokens: 250, cursor });
    seen.push(...(page.match(/"rule \w+"/g) ?? []));
    cursor = /cursor\W+([\w.-]+)/.exec(page)?.[1];
    await act("store", { text: `rule late${seen.length}`, type: "Rule" });
  } while (cursor !== undefined);
  assert.deepEqual(seen, Array.from({ length: 12 }, (_, i) => `"rule ${11 - i}"`));
});

test("a wrong call names its cause and stores nothing", async (t) => {
  const { box, agent, act } = await start(t, { "bad.jsonl": '{"text": "fine"}\n{"txt": 1}\n' });
  const wrong: [Arguments, RegExp][] = [
    [{ action: "store" }, /needs `text`/],
    [{ action: "store", text: " \n" }, /blank/],
    [{ action: "store", headText: "Shop" }, /tailText/],
    [{ action: "store", text: "x", confidence: 2 }, /confidence/],
    [{ action: "store", text: "x", validFrom: "2022-01-01", validTo: "2021-01-01" }, /validTo must be later/],
    [{ action: "store", text: "x", validFrom: "01/02/2022" }, /validFrom/],
    [{ action: "store", text: "x", supersedes: "nothing" }, /no id, entity or source/],
    [{ action: "add", input: "missing.pdf" }, /missing.pdf/],
    [{ action: "recall", text: "x", knownAt: "2999-01-01" }, /future/],
    [{ action: "recall", from: "2022-01-01", to: "2021-01-01" }, /later than/],
    [{ action: "retract", id: "x" }, /no id/],
  ];
  for (const [args, message] of wrong) await agent.assertRefused("knowledge", args, message);
  await box.assertFails(["knowledge", "import", "bad.jsonl"], 2, /bad.jsonl:2: unknown argument/);
  await box.assertFails(["knowledge", "forget"], 2, /knowledge takes store/);
  assert.match(await act("get_knowledge_stats"), /^0 entities, 0 relationships, 0 passages/);
});
