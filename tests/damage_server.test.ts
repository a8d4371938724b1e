// A team server whose databases are damaged.
import assert from "node:assert/strict";
import * as path from "node:path";
import { test, type TestContext } from "node:test";
import { breakBlocks, bytesOf, damages, haystack, removeCurrent } from "./support/damage.ts";
import { shop } from "./support/projects.ts";
import { TeamServer, until } from "./support/server.ts";

const callers = { symbol: "apply_discount", direction: "callers", repo: "shop" };

/** It is stopped, and polls nothing. */
async function usedServer(t: TestContext, split = false) {
  const server = await TeamServer.start({ split, flags: ["--poll-interval", "0"] });
  t.after(() => server.stop());
  await server.addRepository("shop", { ...shop, ...haystack(40) });
  await server.askTool("knowledge", { action: "store", text: "We round in apply_discount", repo: "shop" });
  const answer = await server.askTool("relations", callers);
  await server.process.graph.stop();
  return { server, answer, folder: (name: string) => path.join(server.dataFolder("graph"), name) };
}

test("a server indexes again from its mirror, though the origin is down", async (t) => {
  const { server, answer, folder } = await usedServer(t);
  server.origin.stop();
  damages["a missing table"](folder("store"));
  await server.start();
  assert.equal(await server.askTool("relations", callers), answer);
  assert.ok(server.process.graph.log.some(({ message }) => /was damaged .* has been rebuilt/.test(message)));
});

test("the other processes of a split server go on with a graph service that has rebuilt its index", async (t) => {
  const { server, answer, folder } = await usedServer(t, true);
  damages["a missing table"](folder("store"));
  await server.start("graph");
  assert.ok((await server.askTool("relations", callers)).endsWith(answer));
  assert.equal(await server.process.graph.metric("codelore_index_rebuilds_total"), 1);
});

test("a question that meets the damage is answered, and the branch gets its ref again", async (t) => {
  const { server, answer, folder } = await usedServer(t);
  await server.start();
  await server.askTool("relations", callers);
  breakBlocks(folder("store"), 0, 0.9);
  const found = await server.askTool("search", { action: "text", query: "the needle", limit: 100, repo: "shop" });
  assert.match(found, /^note: the index was damaged and has been rebuilt/);
  assert.equal(new Set(found.match(/hay_\d+\.txt/g)).size, 40);
  assert.equal(await server.askTool("relations", callers), answer);
  await until("the timeline to go on", () => server.askTool("relations", { ...callers, at: "now" }));
  assert.equal(await server.process.graph.metric("codelore_index_rebuilds_total"), 1);
});

test("a server answers about code without damaged knowledge, and does not start without its catalog", async (t) => {
  const { server, folder } = await usedServer(t);
  removeCurrent(folder("knowledge"));
  const knowledge = bytesOf(folder("knowledge"));
  await server.start();
  const answer = await server.askTool("explore", { task: "apply a discount", repo: "shop" });
  assert.match(answer, /shop\/prices\.py:1/);
  assert.match(answer, /knowledge is damaged.*codelore restore/);
  assert.ok((await server.callTool("knowledge", { action: "store", text: "More", repo: "shop" })).isError);
  await server.process.graph.stop();
  assert.deepEqual(bytesOf(folder("knowledge")), knowledge);

  damages["bad blocks"](folder("catalog"));
  const catalog = bytesOf(folder("catalog"));
  await assert.rejects(server.start(), /catalog is damaged.*codelore restore/);
  assert.deepEqual(bytesOf(folder("catalog")), catalog);
});
