// Four processes: how they trust each other, and what callers see when one is down, busy or leaving.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, test } from "node:test";
import { INVALID_ARGUMENT, NOT_FOUND, OK, statusOf, UNAUTHENTICATED } from "./serve/grpc.ts";
import { shop } from "./support/projects.ts";
import { services, TeamServer, until } from "./support/server.ts";

const maxCalls = 6;
const server = await TeamServer.start({ split: true, flags: ["--max-calls", `${maxCalls}`, "--poll-interval", "300ms"] });
after(() => server.stop());
const { mcp, ingest, knowledge } = server.process;
const origin = await server.addRepository("shop", shop);

const find = (query: string, from = server) => from.callTool("search", { action: "find", query, repo: "shop" });
const recall = (text: string, from = server) => from.askTool("knowledge", { action: "recall", text, repo: "shop" });
const store = (text: string) => server.callTool("knowledge", { action: "store", text, repo: "shop" });
await store("The provider rounds down, so apply_discount must not round.");

/** Stores notes one after another, and keeps the words of those that were acknowledged. */
function keepWriting(prefix: string): { words: string[]; stop: () => Promise<void> } {
  const words: string[] = [];
  let going = true;
  const done = (async () => {
    for (let i = 0; going; i++) {
      const answer = await store(`The batch ${prefix}${i}z is checked.`).catch(() => undefined);
      if (answer?.isError === false) words.push(`${prefix}${i}z`);
      else await new Promise((resolve) => setTimeout(resolve, 20));
    }
  })();
  return { words, stop: () => ((going = false), done) };
}

async function assertKnown(words: string[], from = server): Promise<void> {
  for (const word of words) assert.ok((await recall(word, from)).includes(`batch ${word}`), word);
}

/** Starts calls that stay in the front door until the result is called. */
async function holdCalls(count: number): Promise<() => Promise<string[]>> {
  process.kill(ingest.pid, "SIGSTOP");
  const calls = Array.from({ length: count }, () => find("Cart"));
  await until("the calls to arrive", async () => (await mcp.metric("codelore_tool_calls_running")) === count, 20);
  return async () => {
    process.kill(ingest.pid, "SIGCONT");
    return (await Promise.all(calls)).map(({ text }) => text);
  };
}

test("one request id shows in the log of every service", async () => {
  await server.callTool("explore", { task: "apply_discount", repo: "shop" }, undefined, { "x-request-id": "trace-17" });
  for (const service of services) {
    const names = () => server.process[service].log.some((line) => line.request_id === "trace-17" && line.service === service);
    await until(`the id in ${service}`, names, 20);
  }
  assert.doesNotMatch(JSON.stringify(server.processes.map(({ log }) => log)), /the-secret|the-admin-token/);
});

test("an inner port takes only calls with the secret, and health checks", async () => {
  const methods = { knowledge: "KnowledgeService/Recall", graph: "GraphService/FindSymbols", ingest: "IngestService/Resolve" };
  for (const service of ["knowledge", "graph", "ingest"] as const) {
    const url = `http://${server.process[service].addresses.inner}`;
    const call = (metadata = {}) => statusOf(url, `/codelore.v1.${methods[service]}`, metadata);
    assert.equal(await call(), UNAUTHENTICATED);
    assert.equal(await call({ authorization: `Bearer ${server.adminToken}` }), UNAUTHENTICATED);
    assert.equal(await call({ "x-codelore-secret": `${server.innerSecret}x` }), UNAUTHENTICATED);
    assert.equal(await call({ "x-codelore-secret": server.innerSecret }), service === "ingest" ? NOT_FOUND : INVALID_ARGUMENT);
    assert.equal(await statusOf(url, "/grpc.health.v1.Health/Check"), OK);
  }
});

test("with knowledge down or hung, code answers go on and say that notes are missing", async () => {
  const questions: [string, object][] = [
    ["search", { action: "find", query: "apply_discount" }],
    ["explore", { task: "apply_discount" }],
    ["relations", { symbol: "apply_discount" }],
    ["impact", { symbol: "apply_discount" }],
  ];
  const askAll = () => Promise.all(questions.map(([tool, args]) => server.askTool(tool, { ...args, repo: "shop" })));
  for (const signal of ["SIGSTOP", "SIGKILL"] as const) {
    process.kill(knowledge.pid, signal);
    for (const answer of await askAll()) assert.match(answer, /(?=[^]*shop\/\w+\.py)[^]*(notes|knowledge)/i);
  }
  const refused = await store("Lost.");
  assert.match(refused.text, /the knowledge service cannot be reached/);
  assert.ok(refused.isError);
  assert.equal((await mcp.status("/readyz")).status, 200);
  await knowledge.stop("SIGKILL");
  await server.start("knowledge");
  await until("the notes", async () => (await askAll()).every((answer) => /provider rounds down/.test(answer)));
});

for (const service of services) {
  test(`when ${service} is killed, no note, push or token is lost`, async () => {
    const token = (await server.ask("token", "create", service, "--grant", "shop:read")).trim();
    const writer = keepWriting(service);
    await until("some notes", () => writer.words.length >= 5);
    origin.commit({ [`${service}.py`]: `def pushed_for_${service}():\n    pass\n` });
    await server.process[service].stop("SIGKILL");
    await server.start(service);
    await until("the push", async () => (await find(`pushed_for_${service}`)).text.includes(`${service}.py:1`));
    const before = writer.words.length;
    await until("more notes", () => writer.words.length > before);
    await writer.stop();
    await assertKnown([...writer.words.slice(0, 8), ...writer.words.slice(-3)]);
    await server.askTool("search", { action: "find", query: "Cart", repo: "shop" }, token);
  });
}

test("overload is refused at once as retryable, and then service recovers", async () => {
  const release = await holdCalls(maxCalls);
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "search", arguments: {} } });
  const refused = await server.fetch("/mcp", { method: "POST", headers: { "content-type": "application/json" }, body });
  const ready = await mcp.status("/readyz");
  for (const text of await release()) assert.match(text, /shop\/cart\.py/);
  assert.ok([429, 503].includes(refused.status), String(refused.status));
  assert.ok(Number(refused.headers.get("retry-after")) >= 1);
  assert.equal(ready.status, 200);
  assert.match((await find("Cart")).text, /shop\/cart\.py/);
});

test("a drain reports not ready, finishes running calls, and ends with 0", async () => {
  const release = await holdCalls(2);
  const ended = mcp.stop();
  await until("the drain", async () => (await (await mcp.status("/readyz")).text()) === "draining\n");
  assert.equal((await mcp.status("/healthz")).status, 200);
  for (const text of await release()) assert.match(text, /shop\/cart\.py/);
  assert.equal(await ended, 0);
  await server.start("mcp");
});

test("a backup under writes has all that was acknowledged before it, and restores into a new server", async (t) => {
  const token = (await server.ask("token", "create", "owner-of-shop", "--grant", "shop:admin")).trim();
  const folder = path.join(server.root, "monday");
  assert.match((await server.run(["backup", folder], server.variables(token))).stderr, /admin/);
  assert.deepEqual(fs.readdirSync(server.root).filter((name) => name.startsWith("monday")), []);

  const writer = keepWriting("online");
  await until("some notes", () => writer.words.length >= 5);
  const before = [...writer.words];
  await server.ask("backup", folder);
  await writer.stop();
  const locked = await server.run(["restore", folder, "--force"], { CODELORE_DATA_DIR: server.dataFolder("graph") });
  assert.match(locked.stderr, /is in use/);

  const copy = await TeamServer.prepare({ split: true, env: { CODELORE_ALLOWED_GIT_HOSTS: server.origin.url } });
  t.after(() => copy.stop());
  for (const service of ["graph", "knowledge"] as const) {
    const restored = await copy.run(["restore", folder, "--service", service], { CODELORE_DATA_DIR: copy.dataFolder(service) });
    assert.equal(restored.code, 0, restored.stderr);
  }
  assert.ok(!fs.existsSync(path.join(copy.dataFolder("graph"), "knowledge")));
  origin.behaviour = "fail";
  await copy.start();
  await assertKnown(before, copy);
  const impact = () => copy.askTool("impact", { symbol: "apply_discount", repo: "shop" }, token);
  await until("the code with its note", async () => /shop\/cart\.py[^]*provider rounds down/.test(await impact()));
  origin.behaviour = "serve";
  origin.commit({ "later.py": "def after_the_restore():\n    pass\n" });
  await copy.ask("repo", "sync", "shop", "--wait");
  assert.match((await find("after_the_restore", copy)).text, /later\.py:1/);
});

test("a front door with the wrong secret is not ready, and its log says why", async () => {
  await mcp.stop();
  mcp.env.CODELORE_INNER_SECRET = "the-secret-of-another-server";
  await mcp.start();
  await until("the cause", () => mcp.log.some((line) => /not connected: .*secret/.test(line.message)));
  const readiness = await mcp.status("/readyz");
  assert.deepEqual([readiness.status, await readiness.text()], [503, "the graph service cannot be reached\n"]);
  assert.match((await find("Cart")).text, /cannot be reached/);
});
