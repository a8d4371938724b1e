// Runs the trial of each row of docs/limits.md whose name matches the argument.
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { Cap } from "./cap.ts";
import { prepareTest } from "./elsewhere.ts";
import { Lab } from "./lab.ts";
import { readRows } from "./page.ts";
import { trials } from "./trials.ts";

const MOST_BYTES = 2e9;
const MOST_SECONDS = 120;
const pattern = new RegExp(process.argv[2] ?? "", "i");

for (const { name, figures } of readRows().filter((row) => pattern.test(row.name))) {
  const trial = trials[name];
  assert.ok(trial, `"${name}" has no trial`);
  const run = typeof trial === "function" ? (t: TestContext) => trial(new Lab(t), ...figures) : prepareTest(trial);
  test(name, { timeout: 1000 * MOST_SECONDS }, async (t) => {
    const cap = new Cap(MOST_BYTES, t.signal);
    try {
      await Promise.race([run(t), cap.exceeded]);
    } finally {
      cap.end();
      t.diagnostic(`peak ${Math.round(cap.peakBytes / 1e6)} MB`);
    }
  });
}
