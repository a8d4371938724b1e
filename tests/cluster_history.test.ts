// The check behind `./dev bench faults` must notice each way in which a history can be wrong.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Series } from "../bench/cluster/history.ts";

/** Writes 1 and 3 were acknowledged, and 2 failed. */
function violationsOf(applied: number[], read = { floor: 1, saw: 1 }): string {
  const series = new Series("s");
  series.attempted = 3;
  series.acknowledge(1);
  series.acknowledge(3);
  series.reads.push(read);
  return series.violations(applied.map((number) => ({ number }))).join("; ");
}

test("a write that failed may have happened at any later time, or never", () => {
  assert.equal(violationsOf([1, 3]), "");
  assert.equal(violationsOf([1, 2, 3]), "");
  assert.equal(violationsOf([1, 3, 2], { floor: 3, saw: 2 }), "");
});

test("lost, doubled and reordered writes and stale reads are violations", () => {
  assert.equal(violationsOf([1]), "s: write 3 is lost");
  assert.equal(violationsOf([1, 2, 3, 2]), "s: write 2 is doubled");
  assert.equal(violationsOf([3, 1]), "s: write 1 came after write 3");
  assert.equal(violationsOf([1, 3, 4]), "s: write 4 was never made");
  assert.equal(violationsOf([1, 2, 3], { floor: 3, saw: 2 }), "s: a read after write 3 gave 2");
});
