// The openCypher TCK, where its files are at hand. It prints the figures and each failure.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";
import { failuresOf, runTck, tableOf, tckFolder } from "./runner.ts";
import { canonical } from "./values.ts";

test("the TCK's judge tells values apart, but not spellings", () => {
  const same = [
    ["(:A:B {x: 1, y: 'a'})", "(:B:A{y:'a',x:1})"],
    ["1e3", "1000.0"],
  ];
  const different = [
    ["1", "1.0"],
    ["1", "'1'"],
    ["[1, 2]", "[2, 1]"],
    ["[[1], 2]", "[[1, 2]]"],
    ["4611686018427387905", "4611686018427387904"],
    ["<(:A)-[:T]->()>", "<(:A)<-[:T]-()>"],
  ];
  for (const [left, right] of same) assert.equal(canonical(left, true), canonical(right, true));
  for (const [left, right] of different) assert.notEqual(canonical(left, true), canonical(right, true));
  assert.equal(canonical("[1, 2]", false), canonical("[2, 1]", false));
});

// The TCK is not part of this repository. A folder that was asked for must be there.
if (process.env.CODELORE_TCK || fs.existsSync(tckFolder)) {
  test("the engine passes the TCK's read-only cases, and refuses its writes", () => {
    const { reads, writes } = runTck();
    console.log([tableOf(reads), `${writes.length} cases write.`, ...failuresOf(reads)].join("\n"));
    assert.ok(reads.length > 0 && writes.length > 0, `${tckFolder} has no features`);
    assert.deepEqual(failuresOf(writes), []);
    assert.equal(failuresOf(reads).length, 0);
  });
} else {
  console.error(`THE TCK WAS NOT RUN: there is no ${tckFolder}; set CODELORE_TCK`);
}
