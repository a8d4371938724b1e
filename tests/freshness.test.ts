// Answers follow the files: after a save, in each worktree, and whatever the files hold.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { Agent } from "./support/agent.ts";
import { shop } from "./support/projects.ts";
import { Sandbox } from "./support/sandbox.ts";

const caller = (name: string) =>
  `from shop.prices import apply_discount\n\ndef ${name}():\n    apply_discount(1, 2)\n`;

for (const flag of ["--watch", "--no-watch"]) {
  test(`a question right after a save sees it, with ${flag}`, async (t) => {
    const box = new Sandbox(t, shop);
    box.commit("Open the shop");
    const agent = await Agent.start(box, "handshake", [flag]);
    for (let i = 0; i < 10; i++) {
      box.write({ "shop/sale.py": caller(`sale_${i}`) });
      assert.deepEqual((await agent.callers("apply_discount")).match(/sale_\d/g), [`sale_${i}`]);
    }
    fs.rmSync(path.join(box.project, "shop/sale.py"));
    assert.doesNotMatch(await agent.callers("apply_discount"), /sale_/);
  });
}

test("changes made while nothing ran are seen", async (t) => {
  const box = new Sandbox(t, shop);
  await box.ask("index");
  await box.ask("stop");
  box.write({ "shop/sale.py": caller("night_sale") });
  assert.match(await box.ask("relations", "apply_discount"), /night_sale/);
});

test("each worktree has its own answers", async (t) => {
  const box = new Sandbox(t, shop);
  box.commit("Open the shop");
  const worktree = path.join(box.root, "feature");
  box.git(["worktree", "add", "-b", "feature", worktree]);
  box.write({ "shop/sale.py": caller("summer_sale") }, worktree);
  const [main, feature] = await Promise.all([
    Agent.start(box),
    Agent.start(box, "handshake", ["-C", worktree]),
  ]);
  assert.match(await feature.callers("apply_discount"), /summer_sale[^]*revision: feature@/);
  assert.doesNotMatch(await main.callers("apply_discount"), /summer_sale/);
  assert.doesNotMatch(await main.ask("search", { action: "text", query: "summer" }), /sale\.py/);
  assert.match(await main.callers("apply_discount", { repo: worktree }), /summer_sale/);
});

test("status lists bad files with the reason, and odd ones give right lines", async (t) => {
  const box = new Sandbox(t, {
    "binary.py": Buffer.from([0, 1, 2, 3, 0, 0, 255, 254, 0, 7, 0, 0, 0]),
    "large.py": "x = 1\n".repeat(200_000),
    "minified.js": "function a(b){return b+1};".repeat(10_000),
    "nested.py": `x = ${"(\n".repeat(20_000)}1${")\n".repeat(20_000)}`,
    "broken.py": "def survivor():\n    pass\n\ndef broken(:\n",
    "crlf.py": "\ufeff# one\r\n# two\r\ndef windows():\r\n    pass\r\n",
    "wide.py": Buffer.from("\ufeff\ndef sixteen():\n    pass\n", "utf16le"),
    "latin.py": Buffer.from('def legacy():\n    "caf\xe9 \x1b[31m"\n', "latin1"),
  });
  fs.symlinkSync("loop.py", path.join(box.project, "loop.py"));
  fs.writeFileSync(Buffer.from(`${box.project}/odd\n\xff.py`, "latin1"), "def oddity():\n    pass\n");

  const { skipped } = await box.status();
  assert.deepEqual(
    skipped.map((file) => file.path),
    ["binary.py", "large.py", "loop.py", "minified.js", "nested.py"],
  );
  const status = await box.ask("status");
  for (const file of skipped) assert.ok(file.reason && status.includes(`${file.path}: ${file.reason}`));

  assert.match(await box.ask("search", "survivor"), /broken\.py:1\b/);
  assert.match(await box.ask("search", "windows"), /crlf\.py:3\b/);
  assert.match(await box.ask("search", "sixteen"), /wide\.py:2\b/);
  assert.match(await box.ask("search", "oddity"), /odd\\x0a\\xff\.py:1\b/i);
  const source = await box.ask("call", "codebase", '{"action": "source", "path": "latin.py"}');
  assert.match(source, /"café ␛\[31m"/);
});
