// The limits on queries.
import assert from "node:assert/strict";
import { assertRefused, edge, type Lab, nearEdge, succeeded, times, type Trials } from "./lab.ts";

const query = (lab: Lab, cypher: string, params = {}) => lab.call("query", { cypher, params });
const nested = (levels: number) => `${"[".repeat(levels)}1${"]".repeat(levels)}`;

export const cypherTrials: Trials = {
  "A query's time": ["tests/cypher.test.ts", "a runaway query ends with its limit, while others are answered"],
  async "A query's memory"(lab) {
    const hoards = [
      "UNWIND range(1, 9999) AS a UNWIND range(1, 9999) AS b RETURN size(collect([a, b, a, b, a, b, a, b]))",
      "RETURN size(reduce(text = 'x', i IN range(1, 60) | text + text))",
      "RETURN size(reduce(list = [1], i IN range(1, 60) | list + list))",
      "RETURN size(range(1, 999999999))",
    ];
    for (const cypher of hoards) assertRefused(await query(lab, cypher), /(memory|size) limit/);
  },
  async "A query's rows"(lab, rows, bytes) {
    const count = (last: number) => query(lab, `UNWIND range(1, ${last}) AS a RETURN a`);
    assert.doesNotMatch(succeeded(await count(rows)), /incomplete/);
    assert.match(succeeded(await count(rows + 1)), /^incomplete/);
    const wide = { cypher: "UNWIND range(1, 1000) AS a RETURN a, $text", params: { text: "x".repeat(Math.ceil(bytes / 100)) } };
    assert.match((await lab.json<{ incomplete: string }>("query", wide)).incomplete, /24 M/);
  },
  async "A query's text"(lab, bytes) {
    await edge(bytes, /size limit/, (size) => query(lab, `RETURN '${"x".repeat(size - 9)}'`));
  },
  async "A query's nesting"(lab, levels, operators) {
    await nearEdge(levels, /nesting limit/, (count) => query(lab, `RETURN ${"(".repeat(count)}1${")".repeat(count)}`));
    await nearEdge(operators, /nesting limit/, (count) => query(lab, `RETURN 1${" - 1".repeat(count)}`));
  },
  async "A query's parts"(lab, clauses, columns, variables) {
    const items = (count: number) => times(count, (i) => `1 AS c${i}`).join();
    await nearEdge(clauses, /clauses/, (count) => query(lab, `${"WITH 1 AS a ".repeat(count)}RETURN a`));
    await edge(columns, /columns/, (count) => query(lab, `RETURN ${items(count)}`));
    const bindings = (count: number) => times(count, () => "[a IN []]").join();
    await nearEdge(variables, /variables|size limit/, (count) => query(lab, `RETURN size([${bindings(count)}])`));
  },
  async "A value's size"(lab, items) {
    const shared = (count: number) => `WITH range(1, 10000) AS row RETURN size([i IN range(1, ${Math.ceil(count / 1e4)}) | row])`;
    await nearEdge(items, /size limit/, (count) => query(lab, shared(count)));
  },
  async "A value's nesting"(lab, levels, atTheEdge) {
    await nearEdge(levels, /nesting/, (count) => query(lab, `RETURN size(reduce(a = [], i IN range(1, ${count}) | [a]))`));
    await nearEdge(atTheEdge, /nesting/, (count) => query(lab, `RETURN ${nested(count)}`));
    await nearEdge(atTheEdge, /nesting/, (count) => query(lab, "RETURN size($a)", { a: JSON.parse(nested(count)) as unknown }));
  },
};
