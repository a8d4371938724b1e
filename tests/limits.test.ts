// Keeps docs/limits.md and the trials of `./dev bench limits` in step.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";
import { readRows } from "../bench/limits/page.ts";
import { trials } from "../bench/limits/trials.ts";

test("each limit has a trial, or a test that exists", () => {
  const rows = readRows();
  assert.deepEqual(rows.map(({ name }) => name).sort(), Object.keys(trials).sort());
  for (const { name, figures } of rows) {
    const trial = trials[name];
    if (typeof trial === "function") {
      assert.ok(figures.length >= trial.length - 1, `"${name}" lacks a figure that its trial needs`);
    } else {
      const source = fs.readFileSync(new URL(`../${trial[0]}`, import.meta.url), "utf8");
      assert.ok(source.includes(trial[1]), `the test of "${name}" is not in ${trial[0]}`);
    }
  }
});
