// Each tool's arguments and answers, through a real client.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { Agent } from "./support/agent.ts";
import { manyCallers, shop } from "./support/projects.ts";
import { Sandbox } from "./support/sandbox.ts";

const cursorOf = (page: string) => /cursor="([^"]+)"/.exec(page)?.[1];

test("search, relations and impact answer in each of their forms", async (t) => {
  const box = new Sandbox(t, shop);
  box.commit("Open the shop");
  const agent = await Agent.start(box);
  const cases: [string, Record<string, unknown>, RegExp][] = [
    ["search", { action: "find", query: "discount", searchScope: "all" }, /shop\/prices\.py:1\b/],
    ["search", { action: "find", query: "discount", searchScope: "knowledge" }, /no knowledge/],
    ["search", { action: "context", file: `${box.project}/shop/cart.py` }, /Cart\.total|total\(/],
    ["search", { action: "context", symbol: "checkout", maxDepth: 1 }, /test_checkout/],
    ["search", { action: "text", query: "100 - percent" }, /shop\/prices\.py:3\b/],
    ["search", { action: "text", query: "Cart\\(\\)\\.\\w+", mode: "regex" }, /shop\/cart\.py:10\b/],
    ["relations", { symbol: "Cart.total", direction: "callees" }, /apply_discount/],
    ["relations", { symbol: "checkout", direction: "path", target: "apply_discount" }, /total/],
    ["impact", { symbol: "apply_discount" }, /tests\/test_cart\.py/],
    ["impact", { files: ["shop/prices.py"] }, /tests\/test_cart\.py/],
    ["codebase", { action: "source", path: "shop/cart.py", startLine: 4, endLine: 4 }, /^4 class Cart:$/m],
    ["codebase", { action: "stats" }, /python: 4 files/],
    ["codebase", { action: "reindex", mode: "full", scope: "shop" }, /4 linked/],
    ["codebase", { action: "ping" }, /^ok/],
  ];
  for (const [tool, args, expected] of cases) assert.match(await agent.ask(tool, args), expected);

  box.write({ "shop/prices.py": shop["shop/prices.py"].replace("/ 100", "/ 99") });
  assert.match(await agent.ask("impact", { base: "HEAD" }), /tests\/test_cart\.py/);
});

test("a wrong call says what is wrong", async (t) => {
  const agent = await Agent.start(new Sandbox(t, shop));
  const cases: [string, Record<string, unknown>, RegExp][] = [
    ["explore", {}, /`task` is missing/],
    ["explore", { task: "cart", mod: "deep" }, /did you mean `mode`/],
    ["explore", { task: "cart", cursor: "abc" }, /`cursor`/],
    ["relations", { symbol: "checkout", direction: "path" }, /needs the argument `target`/],
    ["impact", { symbol: "checkout", base: "HEAD" }, /exactly one of/],
    ["search", { query: "cart", at: "01/02/2026" }, /`at`.*not a clear, valid time/],
    ["search", { query: "cart", repo: "elsewhere" }, /neither a folder nor a configured project/],
    ["codebase", { action: "source", path: "../secret" }, /outside the repository/],
    ["codebase", { action: "source", path: "shop/cart.py", startLine: 5, endLine: 2 }, /`endLine`/],
    ["codebase", { action: "mark", name: "HEAD" }, /cannot name a mark/],
  ];
  for (const [tool, args, expected] of cases) await agent.assertRefused(tool, args, expected);
});

test("answers keep to their budget, and cursors go on with the same snapshot", async (t) => {
  const box = new Sandbox(t, manyCallers(6, 20));
  const agent = await Agent.start(box);
  const question = { symbol: "hub", direction: "callers", max_tokens: 300 };
  const pages = [await agent.ask("relations", question)];
  fs.rmSync(path.join(box.project, "module_5.py"));
  for (let cursor; (cursor = cursorOf(pages[pages.length - 1])); ) {
    pages.push(await agent.ask("relations", { ...question, cursor }));
  }
  const callers = pages.join("\n").match(/caller_\d+_\d+/g) ?? [];
  assert.deepEqual([callers.length, new Set(callers).size], [120, 120]);
  assert.ok(pages.length > 2);
  await agent.assertRefused(
    "relations",
    { ...question, direction: "both", cursor: cursorOf(pages[0]) },
    /belongs to another call/,
  );

  const questions: [string, Record<string, unknown>][] = [
    ["explore", { task: "who calls the hub", mode: "deep" }],
    ["search", { action: "text", query: "hub" }],
    ["relations", { symbol: "hub" }],
    ["impact", { symbol: "hub" }],
    ["codebase", { action: "source", path: "module_0.py" }],
  ];
  for (const [tool, args] of questions) {
    for (const max_tokens of [50, 200, 1000]) {
      const text = await agent.ask(tool, { ...args, max_tokens });
      assert.ok(text.length <= 4 * max_tokens, `${tool} within ${max_tokens}: ${text}`);
    }
  }
});

test("configured projects outlive the background process, and `repo` names them", async (t) => {
  const box = new Sandbox(t, shop);
  const other = path.join(box.root, "billing");
  box.write({ "invoice.go": "package billing\n\nfunc SendInvoice() {}\n" }, other);
  const agent = await Agent.start(box);
  const configure = (projectAction: string, projects?: string[]) =>
    agent.ask("codebase", { action: "configure", projectAction, projects });

  assert.match(await configure("status"), /no projects/);
  await configure("add", [other]);
  await box.ask("stop");
  assert.match(await configure("list"), /^billing \//m);
  assert.match(await agent.ask("search", { query: "SendInvoice", repo: "billing" }), /invoice\.go:3\b/);
  assert.match(await agent.ask("codebase", { action: "source", path: `${other}/invoice.go` }), /SendInvoice/);
  assert.doesNotMatch(await agent.ask("search", { query: "SendInvoice" }), /invoice\.go/);
  assert.doesNotMatch(await configure("set", [box.project]), /billing/);
  assert.match(await configure("remove", ["project"]), /no projects/);
});

test("a C prototype and its definition are one symbol to ask about", async (t) => {
  const box = new Sandbox(t, {
    "sum.h": "int sum(int a, int b);\n",
    "sum.c": '#include "sum.h"\nint sum(int a, int b) { return a + b; }\n',
    "main.c": '#include "sum.h"\nint main(void) { return sum(1, 2); }\n',
  });
  for (const symbol of ["sum", "sum.h:1"]) {
    const answer = await box.ask("relations", symbol, "--direction", "callers");
    assert.match(answer, /^sum\.c:2 sum: 1 call site\ncallers:\nmain\.c:2 /);
  }
});

test("a package has the version that the topmost manifest gives", async (t) => {
  const box = new Sandbox(t, {
    "examples/requirements.txt": "werkzeug==2.0\n",
    "requirements.txt": "werkzeug==3.1\n",
  });
  assert.match(await box.ask("export"), /"declaredVersion":"==3\.1","lockedVersion":"3\.1"/);
});
