// Where the memory budget comes from. `./dev bench speed` measures whether it holds.
import assert from "node:assert/strict";
import { test } from "node:test";
import { shop } from "./support/projects.ts";
import { Sandbox } from "./support/sandbox.ts";

test("the variable goes before the user's config, and a repository has no say", async (t) => {
  const box = new Sandbox(t, { ...shop, ".codelore.toml": "[memory]\nbudget = 1\n" });
  const search = ["search", "Cart", "--no-daemon"];
  assert.match(await box.ask(...search), /cart\.py/);
  box.write({ ".config/codelore/config.toml": "[memory]\nbudget = 1000\n" }, box.root);
  await box.assertFails(search, 1, /config\.toml:2: budget must be a number of bytes, at least 268435456/);
  box.env.CODELORE_MEMORY_BUDGET = "268_435_456";
  assert.match(await box.ask(...search), /cart\.py/);
  box.env.CODELORE_MEMORY_BUDGET = "lots";
  await box.assertFails(search, 1, /CODELORE_MEMORY_BUDGET must be/);
});
