// What a server saves by remembering, and that its answers are as fresh for it.
import assert from "node:assert/strict";
import * as path from "node:path";
import { after, test } from "node:test";
import { shop } from "./support/projects.ts";
import { TeamServer, until } from "./support/server.ts";
import { ServerProcess } from "./support/server_process.ts";

const server = await TeamServer.start({ split: true });
after(() => server.stop());
const { graph, ingest, knowledge, mcp } = server.process;
const origin = await server.addRepository("shop", shop);

const question = { action: "find", query: "apply_discount", repo: "shop" };
const makeToken = async (name: string) => (await server.ask("token", "create", name, "--grant", "shop:read")).trim();

/** How often `callee` serves that method while `work` runs. */
async function callsTo(callee: ServerProcess, method: string, work: () => Promise<unknown>): Promise<number> {
  const count = async () => (await callee.metric("codelore_rpc_calls_total", { method: `codelore.v1.${method}` })) ?? 0;
  const before = await count();
  await work();
  return (await count()) - before;
}

test("a token is looked up once, however long it is used", async () => {
  const token = await makeToken("steady");
  const lookUps = await callsTo(graph, "AccessService/FindToken", async () => {
    const end = Date.now() + 2500;
    await until("some seconds", async () => (await server.askTool("search", question, token)) && Date.now() > end);
  });
  assert.equal(lookUps, 1);
});

test("a revocation holds at once at its own front door, and soon at another", async (t) => {
  const own = /^CODELORE_(HTTP|GRPC|INNER|STATUS)_ADDRESS$/;
  const shared = Object.fromEntries(Object.entries(mcp.env).filter(([name]) => !own.test(name)));
  const door = new ServerProcess(mcp.flags, { ...shared, CODELORE_DATA_DIR: path.join(server.root, "second-door") });
  t.after(() => door.stop("SIGKILL"));
  await door.start();
  await door.untilConnected();
  const statusAtDoor = async (token: string) => {
    const response = await fetch(`http://${door.addresses.http}/api/v1/me`, { headers: { authorization: `Bearer ${token}` } });
    await response.text();
    return response.status;
  };

  const [kept, revoked] = [await makeToken("stays"), await makeToken("leaves")];
  assert.deepEqual([await statusAtDoor(kept), await statusAtDoor(revoked)], [200, 200]);

  await server.ask("token", "revoke", revoked);
  assert.equal((await server.callTool("search", question, revoked)).status, 401);
  await until("the revocation", async () => (await statusAtDoor(revoked)) === 401, 20);
  assert.equal(await statusAtDoor(kept), 200);
  assert.equal(await statusAtDoor(await makeToken("joins")), 200);
});

test("while no knowledge changes, one call fetches the repository's and the team's", async () => {
  await server.ask("knowledge", "store", "--team", "Discounts are in cents.", "--about", "apply_discount");
  const ask = async () => assert.match(await server.askTool("search", question), /Discounts are in cents/);
  assert.equal(await callsTo(knowledge, "KnowledgeService/FindMentions", ask), 2);
  assert.equal(await callsTo(knowledge, "KnowledgeService/FindMentions", ask), 1);
});

test("a push leaves no parsed files in memory, and the next is still linked to the rest", async () => {
  for (const name of ["first", "second"]) {
    origin.commit({ [`${name}.py`]: `from shop.prices import apply_discount\n\ndef ${name}():\n    apply_discount(1)\n` });
    await server.ask("repo", "sync", "shop", "--wait");
    const callers = await server.askTool("relations", { symbol: "apply_discount", direction: "callers", repo: "shop" });
    assert.match(callers, new RegExp(`${name}\\.py`));
    assert.equal(await ingest.metric("codelore_facts_bytes"), 0);
  }
});
