// The limits on what is asked, and on answers.
import assert from "node:assert/strict";
import type { GetMapResponse, GetNeighbourhoodResponse } from "../../clients/dashboard/src/api/schema.ts";
import { manyCallers } from "../../tests/support/projects.ts";
import type { Files } from "../../tests/support/sandbox.ts";
import { assertRefused, edge, type Lab, prose, succeeded, times, type Trials } from "./lab.ts";

interface Reply {
  id: number;
  error?: { code: number; message: string };
}

const request = (id: number, method: string, params = {}) => JSON.stringify({ jsonrpc: "2.0", id, method, params });

/** The replies to lines that follow the handshake. */
async function converse(lab: Lab, lines: string[]): Promise<(Reply | Reply[])[]> {
  const hello = { protocolVersion: "2025-03-26", capabilities: {}, clientInfo: { name: "limits", version: "1" } };
  const output = succeeded(await lab.run(["mcp"], [request(0, "initialize", hello), ...lines, ""].join("\n")));
  return output.trim().split("\n").slice(1).map((line) => JSON.parse(line) as Reply);
}

async function messageEdge(lab: Lab, limit: number, refusal: RegExp, make: (size: number) => string): Promise<void> {
  const [at, ...past] = (await converse(lab, [limit, limit + 1, 5 * limit].map(make))) as Reply[];
  assert.ok(Array.isArray(at) ? at.length === limit : !at.error, JSON.stringify(at).slice(0, 300));
  assert.deepEqual(past.map(({ error }) => error?.code), [-32600, -32600]);
  assert.match(past[0].error?.message ?? "", refusal);
}

/** Gives a function that asks the REST API about a repository with these files. */
async function restApi(lab: Lab, files: Files) {
  const server = await lab.server();
  await server.addRepository("shop", files);
  return async <T>(route: string, body?: object): Promise<T> => {
    const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    const response = await server.fetch(`/api/v1/${route}`, body ? post : {});
    assert.equal(response.status, 200, await response.clone().text());
    return (await response.json()) as T;
  };
}

const functions = (count: number, name: string, last = "") =>
  times(count, (i) => `def ${name}${i}(a):\n    b = a * ${i} + g${i}(a, h${i}) - k${i}\n    return b${last}\n`).join("");

export const questionTrials: Trials = {
  async "A JSON message"(lab, bytes, levels, members) {
    const ping = (inner: string) => `{"jsonrpc":"2.0","id":1,"method":"ping","params":{"x":${inner}}}`;
    await messageEdge(lab, bytes, /larger than/, (size) => ping(`"${"x".repeat(size - ping('""').length)}"`));
    await messageEdge(lab, levels, /deeper than/, (count) => ping("[".repeat(count - 2) + "]".repeat(count - 2)));
    await messageEdge(lab, members, /members/, (count) => ping(`{${times(count - 5, (i) => `"${i}":0`).join()}}`));
  },
  async "A batch"(lab, messages) {
    await messageEdge(lab, messages, /a batch has/, (count) => `[${times(count, (i) => request(i + 1, "ping")).join()}]`);
  },
  async "Calls at once on stdio"(lab, running, waiting) {
    const call = { name: "search", arguments: { action: "find", query: "Cart" } };
    const count = 5 * (running + waiting);
    const replies = (await converse(lab, times(count, (i) => request(i + 1, "tools/call", call)))) as Reply[];
    assert.equal(new Set(replies.filter(({ error }) => !error).map(({ id }) => id)).size, count);
  },
  async "A string argument"(lab, bytes) {
    const words = (size: number) => times(size / 4, (i) => `w${i.toString(36)} `).join("").slice(0, size);
    await edge(bytes, /at most/, (size) => lab.call("explore", { task: words(size) }));
  },
  async "A list argument"(lab, items) {
    await edge(items, /at most/, (count) => lab.call("codelens_affected", { files: times(count, (i) => `shop/${i}.py`) }));
  },
  async "A symbol"(lab, bytes) {
    await edge(bytes, /longer than/, (size) => lab.call("relations", { symbol: "".padEnd(size, "a.") }));
  },
  async "A text pattern"(lab, bytes, fuzzy) {
    const search = (mode: string) => (size: number) => lab.call("search", { action: "text", mode, query: "".padEnd(size, "a?") });
    for (const mode of ["literal", "regex"]) await edge(bytes, /4096/, search(mode));
    await edge(fuzzy, /64/, search("fuzzy"));
  },
  async "A file filter"(lab, bytes) {
    const filter = (size: number) => "*.py,".padEnd(size, "*a");
    await edge(bytes, /at most/, (size) => lab.call("search", { action: "text", query: "a", fileFilter: filter(size) }));
  },
  async "`depth`"(lab, depth) {
    await edge(depth, /depth/, (count) => lab.call("impact", { symbol: "apply_discount", depth: count }));
  },
  async "Hits of `find`"(lab, hits) {
    lab.box.write(manyCallers(10, hits));
    const found = await lab.json<{ hits: unknown[] }>("search", { action: "find", query: "caller", limit: hits });
    assert.equal(found.hits.length, hits);
    const more = await lab.call("search", { action: "find", query: "caller", limit: 5 * hits }, "--json");
    assert.equal((JSON.parse(succeeded(more)) as typeof found).hits.length, hits);
  },
  async "Matching lines"(lab, lines) {
    lab.box.write({ "hay.txt": "needle\n".repeat(10 * lines) });
    assert.match(succeeded(await lab.call("search", { action: "text", query: "needle" })), new RegExp(`stop.*${lines}|${lines}.*stop`));
  },
  async "Lines of source"(lab, lines) {
    lab.box.write({ "long.txt": "line\n".repeat(10 * lines) });
    const text = succeeded(await lab.call("codebase", { action: "source", path: "long.txt", max_tokens: 1e6 }));
    assert.equal(text.match(/^\s*\d+\W+line$/gm)?.length, lines);
    assert.match(text, new RegExp(`${lines + 1}`));
  },
  "Edges in one traversal": ["services/graph/context/relations_test.cc", "AWalkStopsAtItsLimitAndSaysSo"],
  async "Rows of one answer, over all pages"(lab, rows) {
    lab.box.write(manyCallers(25, rows / 20));
    const text = succeeded(await lab.call("relations", { symbol: "hub", direction: "callers", max_tokens: 1e6 }));
    assert.match(text, new RegExp(`${1.25 * rows}`));
    assert.ok((text.match(/caller_\d+_\d+/g)?.length ?? 0) <= rows);
  },
  async "Entries in each list of a diff"(lab, entries) {
    lab.box.commit("First");
    lab.box.write(manyCallers(25, entries / 20));
    const text = succeeded(await lab.call("codebase", { action: "diff", max_tokens: 1e6 }));
    assert.match(text, new RegExp(`${1.25 * entries + 1}`));
    assert.ok(new Set(text.match(/caller_\d+_\d+/g)).size <= 2 * entries);
  },
  async "Pairs that a diff compares for similar text"(lab, pairs) {
    const renames = async (count: number) => {
      lab.box.write({ "many.py": functions(count, "old") });
      lab.box.commit(`With ${count}`);
      lab.box.write({ "many.py": functions(count, "new", " + 1") });
      return succeeded(await lab.call("codebase", { action: "diff", max_tokens: 1e6 }));
    };
    assert.match(await renames(Math.sqrt(pairs)), /renamed/);
    assert.doesNotMatch(await renames(20 * Math.sqrt(pairs)), /renamed/);
  },
  async "Input of `affected`"(lab, files, bytes) {
    await edge(files, /at most|over/, (count) => lab.run(["affected", "--stdin"], times(count, (i) => `shop/${i}.py\n`).join("")));
    assertRefused(await lab.run(["affected", "--stdin"], prose(bytes + 1)), /stdin has over/);
  },
  async "Shards of `affected`"(lab, shards) {
    await edge(shards, /at most/, (count) => lab.run(["affected", "shop/cart.py", "--shard", `1/${count}`]));
  },
  async "A map"(lab, parts, links) {
    const imports = (i: number) => times(40, (step) => `import m${(i + step + 1) % (2 * parts)}\n`).join("");
    const files = Object.fromEntries(times(2 * parts, (i) => [`m${i}.py`, `${imports(i)}def f(): pass\n`]));
    const map = await (await restApi(lab, files))<GetMapResponse>(`map?limit=${10 * parts}`);
    assert.deepEqual([map.items.filter(({ outside }) => !outside).length, map.totalParts], [parts, 2 * parts]);
    assert.equal(map.links.length, links);
  },
  async "A symbol's neighbourhood"(lab, nodes, count) {
    const ask = await restApi(lab, manyCallers(5, nodes));
    const first = await ask<GetNeighbourhoodResponse>("map/neighbourhood", { symbol: "hub" });
    const node = first.items.find((item) => item.node?.name === "hub")?.node?.id;
    const expansions = times(count, () => ({ node, incoming: true }));
    assert.equal((await ask<GetNeighbourhoodResponse>("map/neighbourhood", { node, expansions })).items.length, nodes);
  },
};
