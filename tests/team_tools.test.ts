// The tools on a team server: several repositories, the team's knowledge, and `knowledge push`.
import assert from "node:assert/strict";
import { once } from "node:events";
import * as http from "node:http";
import type { AddressInfo } from "node:net";
import * as path from "node:path";
import test, { after } from "node:test";
import { Agent } from "./support/agent.ts";
import type { Sandbox } from "./support/sandbox.ts";
import { TeamServer } from "./support/server.ts";
import { callerOfTotal, createToken, developer, locally, shop } from "./team/team.ts";

interface Item {
  id: string;
  text: string;
  team: boolean;
  ending: string;
  validFrom?: string;
  validTo?: string;
  knownFrom: string;
  knownTo?: string;
  originKnownFrom?: string;
  originKnownTo?: string;
  supersededBy: string;
  provenance: { author: string };
}

const wiki = http.createServer((request, response) => {
  const elsewhere = `http://localhost:${(wiki.address() as AddressInfo).port}/page`;
  if (request.url === "/moved") response.writeHead(302, { location: elsewhere }).end();
  else response.writeHead(200, { "content-type": "text/plain" }).end("Refunds take ten days.");
});
await once(wiki.listen(0, "127.0.0.1"), "listening");
const wikiHost = `127.0.0.1:${(wiki.address() as AddressInfo).port}`;

const server = await TeamServer.start({ split: true, flags: ["--allowed-document-hosts", wikiHost] });
after(() => (wiki.close(), server.stop()));
const many = Array.from({ length: 30 }, (_, i) => `def total_${i}(): pass\n`).join("");
const [origin, billing] = await Promise.all([
  server.addRepository("acme/shop", shop),
  server.addRepository("acme/billing", { "sums.py": many }),
  server.addRepository("acme/vault", { "vault.py": "def total(): pass\n" }),
]);
const [writer, reader] = await Promise.all([
  createToken(server, "writer", "acme/shop:write", "acme/billing:write"),
  createToken(server, "reader", "acme/billing:read"),
]);

async function recall(box: Sandbox, ...args: string[]): Promise<Item[]> {
  return (await box.json<{ hits: { item: Item }[] }>("knowledge", "recall", ...args)).hits.map((hit) => hit.item);
}

test("`repo` names a repository that the caller may read, and is needed only if there are several", async () => {
  assert.match(await server.askTool("search", { query: "total_7" }, reader), /sums\.py/);
  const { text, isError } = await server.callTool("search", { query: "total" }, writer);
  assert.ok(isError && text.includes("acme/billing") && text.includes("acme/shop") && !text.includes("vault"), text);
  assert.match(await server.askTool("search", { query: "total", repo: "shop" }, writer), /cart\.py/);
  const listed = await server.askTool("codebase", { action: "configure", projectAction: "list" }, writer);
  assert.deepEqual(listed.match(/acme\/\w+/g), ["acme/billing", "acme/shop"]);
});

test("a search spans the readable repositories fairly, and includes the caller's own edits", async (t) => {
  const box = developer(t, server, writer, origin);
  box.write({ "draft.py": callerOfTotal("total_draft") });
  const found = await box.ask("search", "total", "--repo", "*", "--limit", "6");
  assert.match(found, /^searched acme\/billing at main@\w+, acme\/shop at main@\w+\+edits\n\[acme\/shop\] cart\.py:1/);
  assert.match(found, /\[acme\/billing\] sums\.py/);
  assert.match(found, /\[acme\/shop\] draft\.py/);
  assert.doesNotMatch(found, /vault/);
  const lines = await server.askTool("search", { action: "text", query: "def total", repo: "billing,vault", limit: 3 });
  assert.deepEqual(lines.match(/^\[.*?\]/gm), ["[acme/billing]", "[acme/vault]", "[acme/billing]"]);
  const hidden = await server.callTool("search", { query: "total", repo: "shop,vault" }, writer);
  const absent = await server.callTool("search", { query: "total", repo: "shop,vaulz" }, writer);
  assert.equal(hidden.text.replace("vault", "vaulz"), absent.text);

  billing.git(["tag", "v1"]);
  await server.ask("repo", "sync", "acme/billing", "--wait");
  const partial = await server.askTool("search", { query: "total", repo: "acme/*", rev: "v1" }, writer);
  assert.match(partial, /^not searched: acme\/shop \(unknown revision.*\nsearched acme\/billing at v1@/);
});

test("no tool reads or changes the server's own files, and only listed hosts are fetched", async (t) => {
  const box = developer(t, server, writer, origin);
  box.write({ "plan.md": "# Plan\n\nShip on Fridays.\n" });
  const repo = "acme/shop";
  const refusals: [string, object, RegExp][] = [
    ["knowledge", { action: "add", repo, input: path.join(box.project, "plan.md") }, /server reads no files/],
    ["knowledge", { action: "add", repo, input: `http://${wikiHost.replace("127.0.0.1", "localhost")}/` }, /fetches nothing from localhost/],
    ["knowledge", { action: "add", repo, input: `http://${wikiHost}/moved` }, /fetches nothing from localhost/],
    ["codebase", { action: "configure", projectAction: "add", projects: [box.project] }, /codelore repo/],
    ["codebase", { action: "source", repo, path: path.join(box.project, "plan.md") }, /from the repository's root/],
    ["codelens_clear_config", { repo }, /on your machine/],
    ["search", { query: "total", repo: box.project }, /repositor/],
  ];
  for (const [tool, args, message] of refusals) {
    const { text, isError } = await server.callTool(tool, args);
    assert.match(text, message);
    assert.ok(isError);
  }
  await server.askTool("knowledge", { action: "add", repo, input: `http://${wikiHost}/page` }, writer);
  const agent = await Agent.start(box);
  await agent.ask("knowledge", { action: "add", input: "plan.md" });
  assert.match(await agent.ask("knowledge", { action: "recall", text: "Fridays" }), /source plan\.md/);
  await agent.assertRefused("knowledge", { action: "add", input: "../elsewhere.md" }, /outside/);
});

test("a repository's knowledge stays in it, the team's is everywhere, and the author is the principal", async (t) => {
  const [box, other] = [developer(t, server, writer, origin), developer(t, server, reader, billing)];
  await box.ask("knowledge", "store", "Carts round prices down.", "--author", "The boss");
  await box.ask("knowledge", "store", "--team", "All prices are kept in cents.", "--about", "total_3");
  const own = await recall(box, "prices");
  assert.deepEqual(own.map((item) => [item.team, item.provenance.author]).sort(), [[false, "writer"], [true, "writer"]]);
  const [shared, ...rest] = await recall(other, "prices");
  assert.deepEqual([shared.text, rest], ["All prices are kept in cents.", []]);
  assert.match(await other.ask("relations", "total_3"), /team-wide.*kept in cents/s);
  assert.match(await other.ask("explore", "prices in cents"), /kept in cents/);
  assert.equal((await recall(other, shared.id))[0].text, shared.text);
  await other.assertFails(["knowledge", "store", "--team", "No."], 1, /write access/);
  await box.ask("knowledge", "retract", shared.id);
  assert.deepEqual(await recall(other, "prices"), []);
});

test("push moves knowledge with its history, once, and leaves the server's past and its decisions alone", async (t) => {
  const box = developer(t, server, writer, billing);
  const local = (...args: string[]) => box.ask("knowledge", ...args, "--server", "");
  const store = async (...args: string[]) => (JSON.parse(await local("store", ...args, "--json")) as { items: Item[] }).items[0].id;
  const owner = ["--source", "push", "--head-text", "Ledger", "--type", "OWNED_BY", "--tail-text"];
  await store(...owner, "Finance", "--valid-from", "2024-01-01");
  await store(...owner, "Payments", "--valid-from", "2025-01-01");
  await local("retract", await store("the ledger is a spreadsheet", "--source", "push"));
  const ended = await store("the ledger closes at noon", "--source", "push");
  const disputed = await store("the ledger is audited yearly", "--source", "push");
  for (const step of ["Export", "Reconcile"]) {
    box.write({ "closing.md": `# Closing\n\nWe use Postgres.\n\n## Steps\n\n${step} the books.\n` });
    await local("add", "closing.md", "--source", "push-guide");
  }
  const twins = [await store("Node.js", "--type", "Tool", "--source", "push"), await store("V8 host", "--type", "Tool", "--source", "push")];
  await local("resolve", "--merge", ...twins);
  const history = ["--source", "push", "--timeline", "--limit", "100"];
  const essence = (items: Item[]) =>
    items.map((item) => [item.id, item.validFrom, item.validTo, item.ending, item.supersededBy,
      item.originKnownFrom ?? item.knownFrom, item.originKnownTo ?? item.knownTo].join()).sort();
  const atHome = async () => essence(await recall(box, ...history, "--server", ""));
  const push = () => box.json<{ items: number; added: number; updated: number; merges: number }>("knowledge", "push");

  const before = new Date().toISOString();
  const first = await push();
  assert.deepEqual([first.added, first.merges], [first.items, 1]);
  const nothingNew = { ...first, added: 0, merges: 0 };
  assert.deepEqual(essence(await recall(box, ...history)), await atHome());
  assert.deepEqual(await recall(box, ...history, "--known-at", before), []);
  assert.match(await box.ask("knowledge", "recall", "Ledger", "--at", "2024-06-01"), /OWNED_BY.*Finance.*by writer/);
  assert.deepEqual(await push(), nothingNew);

  await local("retract", ended, "--valid-to", new Date().toISOString());
  assert.deepEqual(await push(), { ...nothingNew, updated: 1 });
  assert.deepEqual(essence(await recall(box, ...history)), await atHome());

  await box.ask("knowledge", "retract", disputed);
  await server.ask("knowledge", "erase", ended, "--repo", "acme/billing");
  assert.deepEqual(await push(), nothingNew);
  assert.deepEqual(await recall(box, "--text-contains", "the ledger"), []);
  await box.assertFails(["knowledge", "push", ...locally], 2, /needs --server/);
  box.env.CODELORE_TOKEN = reader;
  await box.assertFails(["knowledge", "push"], 1, /write access/);
});

test("with the knowledge service down, every answer about code goes on and says what is missing", async () => {
  await server.process.knowledge.stop("SIGKILL");
  const repo = "acme/shop";
  for (const [tool, args] of [
    ["explore", { task: "total" }],
    ["relations", { symbol: "total" }],
    ["impact", { symbol: "total" }],
    ["search", { query: "total" }],
    ["search", { query: "total", searchScope: "all" }],
  ] as const) {
    const answer = await server.askTool(tool, { ...args, repo });
    assert.match(answer, /cart\.py/);
    assert.match(answer, /knowledge service is unavailable/);
  }
  assert.match(await server.askTool("query", { repo, cypher: "MATCH (f:Function {name: 'pay'}) RETURN f.name" }), /pay/);
  assert.ok((await server.callTool("knowledge", { action: "recall", repo, text: "prices" })).isError);
});
