// The routes that a team server and `codelore ui` both have, asked about `shop` and one more commit.
import assert from "node:assert/strict";
import { shop } from "../support/projects.ts";
import type { DescribedApi, Input } from "./described_api.ts";

export const secondCommit = {
  "shop/prices.py": shop["shop/prices.py"].replace("/ 100", "/ 100.0"),
  "requirements.txt": "requests==2.31.0\n",
};

interface Node {
  id: string;
  name: string;
  kind: string;
  filePath: string;
}
type Rows = { subjects: { groups: { kind: string; rows: { node: Node }[] }[] }[] };
type Selected = { selection: { tests: unknown[] } };
type Items = { items: { id: string; provenance: { snapshot: string; author: string } }[] };

const has = (answer: unknown, pattern: RegExp) => assert.match(JSON.stringify(answer), pattern);

export async function askAboutCode(api: DescribedApi, where: Input): Promise<void> {
  const ask = <T = Input>(id: string, input: Input = {}) => api.call<T>(id, { ...where, ...input });
  const { snapshot } = await ask<{ snapshot: string }>("resolve");
  const { snapshot: before } = await ask<{ snapshot: string }>("resolve", { rev: "HEAD~1" });
  assert.notEqual(snapshot, before);
  assert.equal((await ask("reindex", { full: true })).snapshot, snapshot);

  const found = { query: "apply_discount", kinds: ["Function", "Class"], "window.limit": 1 };
  const { hits } = await ask<{ hits: Node[] }>("findSymbols", { snapshot, ...found });
  assert.deepEqual(
    hits.map(({ name, kind, filePath }) => [name, kind, filePath]),
    [["apply_discount", "Function", "shop/prices.py"]],
  );
  assert.equal((await ask("searchText", { query: "100\\.0", mode: "regex" })).total, 1);
  assert.equal((await ask("searchText", { query: "100\\.0", mode: "regex", rev: "HEAD~1" })).total, 0);
  const answer = await api.send("getStats", { ...where, rev: "HEAD~1" });
  assert.equal(answer.headers.get("codelore-snapshot"), before);
  assert.equal((await ask("getStats")).files, 5);

  const { subjects } = await ask<Rows>("getRelations", { symbol: "apply_discount", direction: "callers" });
  assert.equal(subjects[0].groups.find(({ kind }) => kind === "callers")?.rows[0].node.name, "total");
  has(await ask("getImpact", { baseRev: "HEAD~1" }), /test_checkout/);
  has(await ask("explore", { task: "lower a price", withSource: true }), /apply_discount/);
  assert.deepEqual((await ask("readSource", { path: "shop/cart.py", startLine: 4, endLine: 4 })).lines, [
    { number: 4, text: "class Cart:" },
  ]);
  has(await ask("describeLine", { path: "cart.py", line: 6 }), /"name":"apply_discount"/);
  has(await ask("listFiles", { filter: "tests" }), /tests\/test_cart\.py/);
  has(await ask("listPackages"), /"name":"requests"/);
  has(await ask("getMap", { path: "shop" }), /shop\/cart\.py/);
  has(await ask("getNeighbourhood", { node: hits[0].id }), /Cart\.total/);
  await ask("getVectors");

  const cypher = "MATCH (f:Function) WHERE f.name IN $wanted.names RETURN f.startLine";
  const { rows } = await ask("query", { cypher, parameters: { wanted: { names: ["checkout", 1, 2.5, null] } } });
  assert.deepEqual(rows, [{ items: [{ integer: 9 }] }]);

  const difference = await ask("diff", { fromRev: "HEAD~1" });
  has(difference, /"kind":"changed","before":\{[^}]*"apply_discount"/);
  has(difference, /"qualifiedName":"apply_discount","filePath":"shop\/prices\.py"/);
  assert.deepEqual(await ask("diff", { fromSnapshot: before, toSnapshot: snapshot }), difference);
  has(await ask("listHistory"), new RegExp(`${before}.*${snapshot}`));
  has(await ask("log", { symbol: "apply_discount" }), /"kind":"changed"/);
  has(await ask("listRefs", { withHistory: true }), new RegExp(snapshot));
  assert.equal((await ask<Selected>("getAffectedTests", { files: ["shop/prices.py"] })).selection.tests.length, 1);
  has(await ask("selectTests", { snapshot, baseSnapshot: before }), /tests\/test_cart\.py/);

  const { tools } = await ask<{ tools: { name: string }[] }>("listTools", { sets: ["search_code"] });
  assert.deepEqual(tools.map((tool) => tool.name), ["search_code"]);
  const call = { tool: "relations", arguments: { symbol: "checkout", direction: "callers" }, withData: true };
  const { text, tokens, data } = await ask<{ text: string; tokens: number; data: { snapshot: string } }>("callTool", call);
  assert.equal(data.snapshot, snapshot);
  assert.match(text, /test_checkout/);
  assert.ok(tokens > text.length / 8 && tokens < text.length, `${tokens}`);
  has(await ask("getUsage"), /"tool":"relations","calls":1/);
}

export async function askAboutKnowledge(api: DescribedApi, where: Input): Promise<void> {
  const ask = <T = Input>(id: string, input: Input = {}) => api.call<T>(id, { ...where, ...input });
  const note = { text: "Discounts <b>round</b> down.", options: { about: ["apply_discount"] } };
  const [{ id, provenance }] = (await ask<Items>("remember", { statements: [note], rev: "HEAD~1" })).items;
  assert.equal(provenance.snapshot, (await ask("resolve", { rev: "HEAD~1" })).snapshot);
  assert.notEqual(provenance.author, "");
  has(await ask("findNotes", { paths: ["shop/prices.py"] }), /<b>round<\/b>.*"changed":true/);
  has(await ask("findMentions", { all: true }), /apply_discount/);
  const items = [{ mentions: ["apply_discount"], statedMentions: 1, provenance: { snapshot: provenance.snapshot } }];
  has(await ask("linkNotes", { items }), /"changed":true/);

  const content = Buffer.from("# Cache\n\nWe chose Redis, für immer.\n").toString("base64");
  assert.equal((await ask("addDocument", { content, path: "cache.md" })).passages, 1);
  has(await ask("recall", { text: "Redis" }), /für immer/);
  assert.deepEqual((await ask("recall", { text: "Redis", "moment.knownAt": "2 days ago" })).hits, []);
  assert.equal((await ask("getKnowledgeStats")).passages, 2);
  await ask("retract", { id });
  const rule = { text: "Round down", type: "Rule", confidence: 0.5, properties: { digits: [2] } };
  has(await ask("remember", { statements: [rule] }), /"properties":\{"digits":\[2\]\}/);
  has(await ask("getKnowledgeStats"), /"passages":1,.*"entityTypes":\{[^}]*"Rule":1/);
}
