// Real data folders, damaged in each way: the index rebuilds itself, and knowledge is left as it is.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test, type TestContext } from "node:test";
import { Agent } from "./support/agent.ts";
import { breakBlocks, bytesOf, damages, haystack, removeCurrent } from "./support/damage.ts";
import { shop } from "./support/projects.ts";
import { Sandbox, untilEnded } from "./support/sandbox.ts";

const callers = ["relations", "apply_discount", "--direction", "callers"];
const note = "We round in apply_discount because the till does";
const files = { ...shop, ...haystack(40) };

/** Both databases have tables, and acknowledged writes that are only in the log. */
async function usedFolder(t: TestContext) {
  const box = new Sandbox(t, files);
  box.commit("First");
  await box.ask("knowledge", "store", note, "--no-daemon");
  box.write({ "draft.py": "def only_in_the_mark():\n    pass\n" });
  await box.ask("mark", "before", "--no-daemon");
  fs.rmSync(path.join(box.project, "draft.py"));
  for (const round of ["one", "two", "three"]) {
    await box.ask("knowledge", "store", `Round ${round} of the tender is closed`);
    await box.ask("mark", `round-${round}`);
  }
  const [answer, graph] = [await box.ask(...callers), await box.ask("export")];
  const { pid } = await box.status();
  process.kill(pid, "SIGKILL");
  await untilEnded(pid);
  const data = box.env.CODELORE_DATA_DIR;
  const sound = path.join(box.root, "sound");
  fs.cpSync(data, sound, { recursive: true });
  const reset = () => {
    fs.rmSync(data, { recursive: true });
    fs.cpSync(sound, data, { recursive: true });
  };
  return { box, answer, graph, reset, data, store: path.join(data, "store"), knowledge: path.join(data, "knowledge") };
}

function setAside(data: string): string[] {
  const names = fs.readdirSync(path.join(data, "damaged")).filter((name) => name.startsWith("store-"));
  return names.map((name) => path.join(data, "damaged", name));
}

test("a damaged index rebuilds itself, says so once, and is set aside", async (t) => {
  const { box, answer, graph, reset, data, store } = await usedFolder(t);
  for (const [name, damage] of Object.entries(damages)) {
    reset();
    damage(store);
    const before = bytesOf(store);
    const first = await box.run(...callers, "--no-daemon");
    assert.deepEqual([first.code, first.stdout], [0, answer], `${name}: ${first.stderr}`);
    assert.match(first.stderr, /was damaged \(.+\) and has been rebuilt\. Lost: .*marks and past uncommitted/, name);
    const [aside, ...others] = setAside(data);
    assert.deepEqual(others, [], name);
    assert.ok(first.stderr.includes(aside), name);
    const kept = bytesOf(aside);
    for (const file of Object.keys(before).filter((each) => each.endsWith(".sst"))) assert.equal(kept[file], before[file]);
    assert.deepEqual(await box.run("export", "--no-daemon"), { code: 0, stdout: graph, stderr: "" }, name);
  }
});

test("marks survive the loss of files that hold no data", async (t) => {
  const { box, store } = await usedFolder(t);
  removeCurrent(store);
  assert.match(await box.ask("search", "only_in_the_mark", "--rev", "before"), /draft\.py:1/);
  await box.ask("search", "Cart", "--rev", "round-three");
});

test("an agent whose questions meet the damage gets its answers, and hears which marks are lost", async (t) => {
  const { box, data, store } = await usedFolder(t);
  const agent = await Agent.start(box);
  const answer = await agent.callers("apply_discount");
  const { pid } = await box.status();
  // That takes in the texts, which no question has read yet.
  breakBlocks(store, 0, 0.9);
  const search = () => agent.ask("search", { action: "text", query: "the needle", limit: 100 });
  const answers = await Promise.all([search(), search(), search()]);
  for (const found of answers) assert.equal(new Set(found.match(/hay_\d+\.txt/g)).size, 40);
  const news = /^The index in .* was damaged .* Lost: the marks before, round-one, round-three, round-two; /;
  assert.equal(answers.filter((found) => news.test(found)).length, 1, answers.join("\n"));
  assert.equal(await agent.callers("apply_discount"), answer);
  await agent.assertRefused("search", { action: "find", query: "Cart", rev: "before" }, /unknown revision/);
  box.write({ "later.py": "def saved_later():\n    pass\n" });
  assert.match(await agent.ask("search", { action: "find", query: "saved_later" }), /later\.py:1/);
  assert.equal((await box.status()).pid, pid);
  assert.equal(setAside(data).length, 1);
});

test("an index of a newer format is refused untouched, however it looks", async (t) => {
  const { box, store } = await usedFolder(t);
  removeCurrent(store);
  fs.writeFileSync(path.join(store, "FORMAT"), "2\n");
  const before = bytesOf(store);
  await box.assertFails(callers, 1, /a newer Codelore/);
  assert.deepEqual(bytesOf(store), before);
});

test("damaged knowledge is reported and left as it is, and answers about code go on", async (t) => {
  const { box, reset, knowledge } = await usedFolder(t);
  const report = new RegExp(`${knowledge} is damaged.*codelore restore`);
  for (const [name, damage] of Object.entries(damages)) {
    reset();
    damage(knowledge);
    const before = bytesOf(knowledge);
    const answer = await box.ask("explore", "apply a discount");
    assert.match(answer, /shop\/prices\.py:1/, name);
    assert.match(answer, report, name);
    await box.assertFails(["knowledge", "recall", "till"], 1, report);
    await box.assertFails(["knowledge", "store", "Another note"], 1, report);
    await box.assertFails(["backup", path.join(box.root, "backup")], 1, report);
    await box.ask("stop");
    assert.deepEqual(bytesOf(knowledge), before, name);
  }
});

test("a restore brings damaged knowledge back", async (t) => {
  const { box, knowledge } = await usedFolder(t);
  const backup = path.join(box.root, "backup");
  await box.ask("backup", backup);
  await box.ask("stop");
  removeCurrent(knowledge);
  await box.assertFails(["knowledge", "recall", "till"], 1, /is damaged/);
  await box.ask("restore", backup, "--force");
  assert.match(await box.ask("knowledge", "recall", "till"), /because the till does/);
});
