// What a change selects, for each way in which it can reach a test.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import test from "node:test";
import { projects } from "./affected/projects.ts";
import { type Selection, pathsOf } from "./affected/selection.ts";
import { Agent } from "./support/agent.ts";
import { Sandbox } from "./support/sandbox.ts";

for (const [title, { files, selects }] of Object.entries(projects)) {
  test(title, async (t) => {
    const box = new Sandbox(t, files);
    const selected: typeof selects = {};
    for (const changed of Object.keys(selects)) {
      const selection = await box.json<Selection>("affected", changed);
      selected[changed] = selection.all ? "all" : pathsOf(selection).sort();
    }
    assert.deepEqual(selected, selects);
  });
}

const shop = {
  "pyproject.toml": '[project]\nname = "shop"\nversion = "1.0"\n',
  "prices.py": "def net():\n    return 1\n\n\ndef gross():\n    return 2\n\n\ndef unused():\n    return 3\n",
  "cart.py": "import prices\n\n\ndef total():\n    return prices.net()\n",
  "tests/test_cart.py": "from cart import total\n\n\ndef test_total():\n    assert total()\n",
  "tests/test_about.py": "import prices\n\n\ndef test_gross():\n    assert prices.gross()\n",
  "tests/test_prices.py":
    "from prices import gross, net\n\n\ndef test_net():\n    assert net()\n\n\ndef test_gross():\n    assert gross()\n",
  "tests/test_other.py": "def test_other():\n    pass\n",
};

test("tests come likeliest to fail first, with reasons, and untested symbols are listed", async (t) => {
  const box = new Sandbox(t, shop);
  box.commit("Start");
  box.write({ "prices.py": shop["prices.py"].replace("1", "4").replace("3", "5") });
  const safe = await box.json<Selection>("affected", "--base", "HEAD");
  assert.deepEqual(pathsOf(safe), ["tests/test_prices.py", "tests/test_cart.py", "tests/test_about.py"]);
  assert.deepEqual(safe.tests[1].reason, ["prices.py", "cart.py"]);
  assert.equal(safe.tests[1].explanation, "prices.py:net, used by cart.py:total, used by test_total");
  assert.deepEqual(safe.unreached, [{ filePath: "prices.py", symbol: "unused", line: 9 }]);

  for (const change of [["--base", "HEAD"], ["prices.py"]]) {
    const focused = await box.json<Selection>("affected", ...change, "--mode", "focused");
    assert.deepEqual(
      focused.tests.map((each) => [each.filePath, each.functions]),
      [
        ["tests/test_prices.py", ["test_net"]],
        ["tests/test_cart.py", ["test_total"]],
      ],
    );
  }

  const agent = await Agent.start(box);
  for (const change of [{ base: "HEAD" }, { files: ["prices.py"] }]) {
    const named = (await agent.ask("impact", change)).match(/^tests\/\w+\.py/gm);
    assert.deepEqual(named?.sort(), pathsOf(safe).sort());
  }
});

test("a focused selection follows fixtures, and takes a whole file for its set-up", async (t) => {
  const box = new Sandbox(t, {
    "db.py": "def connect():\n    return 1\n",
    "conftest.py": "import pytest\nimport db\n\n\n@pytest.fixture\ndef link():\n    return db.connect()\n",
    "test_a.py": "def test_link(link):\n    assert link\n\n\ndef test_plain():\n    pass\n",
    "test_b.py":
      "import db\n\n\nclass TestB:\n    def setup_method(self):\n        db.connect()\n\n" +
      "    def test_one(self):\n        db.connect()\n\n    def test_two(self):\n        pass\n",
  });
  assert.equal(
    await box.ask("affected", "db.py", "--mode", "focused", "--format", "pytest"),
    "test_b.py test_a.py::test_link\n",
  );
});

test("deleted and renamed files are judged on the base", async (t) => {
  const box = new Sandbox(t, shop);
  box.commit("Start");
  fs.renameSync(path.join(box.project, "cart.py"), path.join(box.project, "basket.py"));
  fs.rmSync(path.join(box.project, "tests/test_other.py"));
  for (const change of [["--base", "HEAD"], ["cart.py", "basket.py", "tests/test_other.py"]]) {
    const selection = await box.json<Selection>("affected", ...change);
    assert.deepEqual(
      [selection.all, selection.tests.map((each) => [each.filePath, each.reason])],
      [false, [["tests/test_cart.py", ["cart.py"]]]],
    );
  }
  assert.equal((await box.json<Selection>("affected", "never.py")).why, "never.py is not in the index");
});

test("changes that no snapshot shows widen the selection, and a release does not", async (t) => {
  const big = "x".repeat(1_100_000);
  const box = new Sandbox(t, { ...shop, ".codelore.toml": 'excludes = ["gen"]\n', "gen/a.py": "", big });
  box.commit("Start");
  const after = async (files: Record<string, string>): Promise<string | string[]> => {
    box.write(files);
    box.commit("Change");
    const selection = await box.json<Selection>("affected", "--base", "HEAD^");
    return selection.why ?? pathsOf(selection);
  };
  assert.equal(await after({ "gen/a.py": "a = 1\n" }), "gen/a.py is not in the index");
  assert.match(String(await after({ big: big.replace("x", "y") })), /^big is not indexed/);
  const released = shop["pyproject.toml"].replace("1.0", "1.1") + 'description = "A shop"\n';
  assert.deepEqual(await after({ "pyproject.toml": released }), []);
  assert.equal(await after({ "pyproject.toml": `${released}[dependencies]\nlicense = "2"\n` }), "pyproject.toml is a manifest");
  const upgraded = `${released}[dependencies]\nlicense = "3"\n`;
  assert.equal(await after({ "pyproject.toml": upgraded }), "pyproject.toml is a manifest");
  assert.equal(await after({ "cart.py": "def total(:\n" }), "cart.py is not parsed in full");
});

test("an edit to a chore selects nothing, unless the tests' own part uses that chore", async (t) => {
  const tox = "[testenv]\ncommands = pytest\n[testenv:docs]\ndeps = sphinx\n";
  const make = ".PHONY: test lint\ntest:\n\tpytest\nlint fmt:\n\truff check\n\nFLAGS = -q\n";
  const box = new Sandbox(t, shop);
  for (const [name, text, old, edit, all] of [
    ["tox.ini", tox, "sphinx", "mkdocs", false],
    ["tox.ini", tox, "pytest", "pytest -x", true],
    ["tox.ini", tox.replace("pytest", "pytest\ndeps = {[testenv:docs]deps}"), "sphinx", "mkdocs", true],
    ["Makefile", make, "ruff check", "flake8", false],
    ["Makefile", make, "pytest", "pytest -x", true],
    ["Makefile", make, "-q", "-v", true],
    ["Makefile", make.replace("test:", "test: fmt"), "ruff check", "flake8", true],
    ["pyproject.toml", "[tool.ruff.lint]\nselect = []\n[tool.pytest]\nx = 1\n", "[]", '["E"]', false],
    ["pyproject.toml", "[tool.ruff.lint]\nselect = []\n[tool.pytest]\nx = 2\n", "2", "3", true],
  ] as const) {
    box.write({ [name]: text });
    box.commit("Start");
    box.write({ [name]: text.replace(old, edit) });
    const selection = await box.json<Selection>("affected", "--base", "HEAD");
    assert.deepEqual([selection.all, selection.tests.length > 0], [all, all], `${name}: ${edit}`);
    box.commit("Edit");
  }
});

test("a test function that is named after the changed file comes first", async (t) => {
  const calling = (name: string) => `import render\n\n\ndef ${name}():\n    assert render.draw()\n`;
  const box = new Sandbox(t, {
    "render.py": "def draw():\n    return 1\n",
    "test_a.py": calling("test_cart"),
    "test_b.py": calling("test_render_empty"),
  });
  assert.deepEqual(pathsOf(await box.json<Selection>("affected", "render.py")), ["test_b.py", "test_a.py"]);
});

test("a wrong rule is an error that names its line", async (t) => {
  const box = new Sandbox(t, shop);
  for (const [rules, message] of [
    ['[affected]\nallways = ["a"]', /toml:2: \[affected\] has no rule "allways"/],
    ['[affected]\nignore = "a"', /toml:2: "ignore" must be a list/],
    ['[affected]\n\nalways = ["a[b"]', /toml:3: "a\[b" is not a valid pattern/],
    ["[affected]\ndepends = []", /toml:2: affected.depends must be a table/],
    ["[affected", /toml:1: /],
  ] as const) {
    box.write({ ".codelore.toml": rules });
    await box.assertFails(["affected", "cart.py"], 1, message);
  }
});
