// The `query` tool and command, and the recipes of docs/cypher.md.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";
import { getEncoding } from "js-tiktoken";
import { Agent } from "./support/agent.ts";
import { Sandbox } from "./support/sandbox.ts";

const store = {
  "store/__init__.py": "",
  "store/prices.py": `import math
from store import orders


def discount(total, percent):
    """Takes a share | off."""
    if percent < 0 or percent > 100:
        return total
    return math.floor(total * (100 - percent) / 100)


def forgotten():
    return orders
`,
  "store/orders.py": `from store.prices import discount


class Order:
    def total(self):
        return discount(10, 5) + discount(20, 5)


class Gift(Order):
    pass


def checkout():
    return Order().total()
`,
  "tests/test_orders.py": "from store.orders import checkout\n\n\ndef test_checkout():\n    assert checkout()\n",
};

interface Table {
  columns: string[];
  rows: unknown[][];
  hints: string[];
}

const withoutRevision = (text: string) => text.replace(/\nrevision: .*\n?$/, "");
const decision = { action: "store", text: "Round prices down", type: "Decision", about: ["store/prices.py:discount"] };

test("query answers an agent in compact text, and pages it", async (t) => {
  const agent = await Agent.start(new Sandbox(t, store));
  const entry = (await agent.client.listTools()).tools.find(({ name }) => name === "query");
  assert.ok(getEncoding("cl100k_base").encode(JSON.stringify(entry)).length < 200);

  const cases: [string, Record<string, unknown>, string][] = [
    [
      "MATCH (f:Function) WHERE f.name CONTAINS $name RETURN f.name, f.filePath LIMIT 20",
      { name: "count" },
      "f.name | f.filePath\ndiscount | store/prices.py",
    ],
    [
      "MATCH (f:File {filePath: $filePath})-[:CONTAINS]->(fn:Function) RETURN fn",
      { filePath: "store/orders.py" },
      "fn\n(:Function checkout store/orders.py:13)",
    ],
    ["MATCH (f:File {path: $path}) RETURN f", { path: "/app/x.py" }, "no rows; paths are relative to the repository"],
    ["MATCH (f {name: $name}) RETURN f", { name: "x'}) RETURN 1 //" }, "no rows"],
    [
      "MATCH p = ({name: 'discount'})<-[:CALLS]-() RETURN p LIMIT 1",
      {},
      "p\n(:Function discount store/prices.py:5)<-[:CALLS line 6]-(:Function Order.total store/orders.py:5)",
    ],
    [
      "MATCH (f {name: 'discount'}) RETURN f.docstring AS a, f.loc AS b, $x AS c",
      { x: { list: [1, 1.5, "1", "null", null, "a\nb"] } },
      'a | b | c\n"Takes a share | off." | null | {list: [1, 1.5, "1", "null", null, "a\\nb"]}',
    ],
  ];
  for (const [cypher, params, expected] of cases) {
    assert.equal(withoutRevision(await agent.ask("query", { cypher, params })), expected);
  }
  assert.match(
    await agent.ask("query", { cypher: "MATCH (m:Method) RETURN m" }),
    /^hint: line 1, column 10: there is no label `Method`; known: File, Function, .*Entity\nno rows\n/,
  );
  assert.match(await agent.ask("query", { cypher: "EXPLAIN MATCH (f {path: 'x'}) RETURN f" }), /^Index lookup f/);

  const numbers: string[] = [];
  for (let cursor: string | undefined = ""; cursor !== undefined; ) {
    const page = await agent.ask("query", { cypher: "UNWIND range(1, 300) AS n RETURN n", max_tokens: 200, cursor });
    numbers.push(...(page.match(/^\d+$/gm) ?? []));
    cursor = /cursor="([^"]+)"/.exec(page)?.[1];
    if (cursor) assert.match(page, new RegExp(`^cut: ${300 - numbers.length} rows`, "m"));
  }
  assert.deepEqual(numbers, Array.from({ length: 300 }, (_, i) => `${i + 1}`));
});

test("the command prints JSON, sees each save and any revision, and matches the export", async (t) => {
  const box = new Sandbox(t, store);
  box.commit("Open the store");
  box.write({ "store/tax.py": "def tax():\n    pass\n" });
  const count = "MATCH (f:Function) RETURN count(f) AS n";
  const now = await box.json<Table>("query", count);
  assert.deepEqual([now.columns, now.rows], [["n"], [[6]]]);
  assert.deepEqual((await box.json<Table>("query", count, "--rev", "HEAD")).rows, [[5]]);
  assert.deepEqual((await box.json<Table>("query", "RETURN $a + 1", "--params", '{"a": 1}')).rows, [[2]]);

  const functions = "UNWIND range(1, 20) AS i MATCH (f:Function) RETURN f";
  const cursor = /cursor="([^"]+)"/.exec(await box.ask("query", functions, "--max-tokens", "200"))![1];
  const [whole, later] = [await box.json<Table>("query", functions), await box.json<Table>("query", functions, "--cursor", cursor)];
  assert.deepEqual(later.rows, whole.rows, "a cursor does not shorten the nodes");

  type Item = Record<string, unknown>;
  const exported = JSON.parse(await box.ask("export")) as { nodes: Item[]; edges: Item[] };
  const all = async (cypher: string) => (await box.json<Table>("query", cypher)).rows.flat() as Item[];
  const nodes = await all("MATCH (n) RETURN n");
  assert.equal(nodes.length, exported.nodes.length);
  for (const node of exported.nodes) assert.partialDeepStrictEqual(nodes.find(({ id }) => id === node.id), node);
  const keys = (edges: Item[]) => edges.map(({ kind, from, to, line }) => [kind, from, to, line].join()).sort();
  assert.deepEqual(keys(await all("MATCH ()-[r]->() RETURN r")), keys(exported.edges));

  await box.assertFails(["query", "MATCH (f) DELETE f"], 2, /line 1, column 11: queries are read-only/);
  await box.assertFails(["query", "RETURN $a", "--params", "[1]"], 2, /--params must be a JSON object/);
});

test("a runaway query ends with its limit, while others are answered", async (t) => {
  const agent = await Agent.start(new Sandbox(t, store));
  const endless = "WITH range(1, 9999) AS l UNWIND l AS a UNWIND l AS b UNWIND l AS c";
  let hasEnded = false;
  const runaway = agent
    .assertRefused("query", { cypher: `${endless} RETURN count(*)` }, /time limit of 10s/)
    .finally(() => (hasEnded = true));
  assert.match(await agent.ask("query", { cypher: "RETURN 6 * 7" }), /^42$/m);
  assert.ok(!hasEnded);
  assert.match(await agent.ask("query", { cypher: `${endless} RETURN c` }), /^incomplete: .* 100000 rows/);
  await agent.assertRefused("query", { cypher: "RETURN range(1, 999999999)" }, /memory limit of 512 MB/);
  await agent.assertRefused("query", { cypher: `RETURN ${"[".repeat(5000)}` }, /nesting limit/);
  const deep: unknown = JSON.parse("[".repeat(40) + "]".repeat(40));
  await agent.assertRefused("query", { cypher: "RETURN $deep", params: { deep } }, /nesting limit/);
  await runaway;
});

test("one query joins knowledge and code, at any moment", async (t) => {
  const box = new Sandbox(t, store);
  box.commit("Open the store", "2020-01-01T00:00:00Z");
  const agent = await Agent.start(box);
  await agent.ask("knowledge", { ...decision, source: "standup", validFrom: "2024-01-01" });
  const cypher =
    "MATCH (e:Entity)-[:ABOUT]->(f:Function)<-[:CALLS*1..3]-(c) RETURN e.text, count(DISTINCT c) AS n ORDER BY n DESC";
  assert.match(await agent.ask("query", { cypher }), /^"Round prices down" \| 3$/m);
  assert.match(await agent.ask("query", { cypher, at: "2025-01-01" }), /Round prices down/);
  assert.match(await agent.ask("query", { cypher, at: "2023-01-01" }), /^no rows/);
  assert.match(
    await agent.ask("query", { cypher: "MATCH (e:Entity {type: 'Decision'}) RETURN e" }),
    /\(:Entity Decision "Round prices down" by .* in standup\)/,
  );

  const beforeFact = new Date().toISOString();
  const ends = { headText: "Store", headType: "Service", tailText: "Redis", tailType: "Technology" };
  await agent.ask("knowledge", { action: "store", ...ends, type: "USES", fact: "Store caches in Redis", source: "wiki" });
  const uses = "MATCH ({text: 'Store'})-[r:RELATES_TO {type: 'USES'}]->(what) RETURN r, what.text";
  assert.match(await agent.ask("query", { cypher: uses }), /^\[:RELATES_TO USES "Store caches in Redis" .*in wiki\] \| Redis$/m);
  assert.match(await agent.ask("query", { cypher: uses, knownAt: beforeFact }), /^no rows/);
});

test("each recipe in docs/cypher.md gives the right rows", async (t) => {
  const box = new Sandbox(t, store);
  await box.ask("call", "knowledge", JSON.stringify(decision));
  const expected: Record<string, unknown[][]> = {
    "Import cycles": [[["store/orders.py", "store/prices.py", "store/orders.py"]]],
    "Unused functions": [["forgotten", "store/prices.py", 12]],
    "The most complex functions": [["discount", "store/prices.py", 3]],
    "The most called functions": [
      ["discount", "store/prices.py", 2, 1],
      ["Order.total", "store/orders.py", 1, 1],
      ["checkout", "store/orders.py", 1, 1],
    ],
    "Decisions about a module": [["Round prices down", ["discount"], false]],
    "The tests that reach a function": [["tests/test_orders.py", "test_checkout"]],
    "How one function reaches another": [[["checkout", "Order.total", "discount"]]],
  };
  const params = JSON.stringify({ folder: "store/", name: "discount", from: "checkout" });
  const docs = fs.readFileSync(new URL("../docs/cypher.md", import.meta.url), "utf8");
  const recipes = [...docs.matchAll(/^### (.*)\n[^#`]*(?:`[^`]+`[^#`]*)*```cypher\n([^`]*)```/gm)];
  assert.deepEqual(recipes.map(([, title]) => title), Object.keys(expected));
  for (const [, title, cypher] of recipes) {
    const { rows, hints } = await box.json<Table>("query", cypher, "--params", params);
    assert.deepEqual({ rows, hints }, { rows: expected[title], hints: [] }, title);
  }
});
