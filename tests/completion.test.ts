// `codelore completion`, in the real shells.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test, type TestContext } from "node:test";
import { programsOf } from "./support/dev.ts";
import { shop } from "./support/projects.ts";
import { binary, Sandbox } from "./support/sandbox.ts";

const shells = await programsOf("shells");

/** What is typed before the Tab key, and what its last word becomes. */
const cases = [
  ["kno", "knowledge"],
  ["-C shop --json knowledge ing", "ingest-conversation"],
  ["knowledge recall a:b --inc", "--include-history"],
  ["repo add --cre", "--credential"],
  ["relations x --direction hi", "hierarchy"],
  ["affected --format=pyt", "--format=pytest"],
  ["mcp --tools default,code", "default,codelens"],
  ["setup claude gem", "gemini"],
  ["call codelens_tr", "codelens_triage"],
  ["ui --no-o", "--no-open"],
  ["impact --files shop/cart.py shop/pr", "shop/prices.py"],
  ["-C te", "tests"],
  ["diff main rel", "release-1"],
];
const expected = cases.map(([, word]) => word);

function prepare(t: TestContext): Sandbox {
  const box = new Sandbox(t, { ...shop, "terms.txt": "" });
  box.commit("Open the shop");
  box.git(["tag", "release-1"]);
  fs.mkdirSync(path.join(box.root, "bin"));
  fs.symlinkSync(binary, path.join(box.root, "bin/codelore"));
  Object.assign(box.env, { PATH: `${box.root}/bin:${box.env.PATH}:${shells}`, TERM: "vt100", SHELL: "/bin/sh" });
  return box;
}

/** Types each case and Tab on a terminal, and then has the shell write down the line's last word. */
async function typeInto(box: Sandbox, shell: string, setUp: string): Promise<string[]> {
  const lines = cases.map(([typed]) => `codelore ${typed}\t\x01note `);
  const keys = [setUp, 'note() { echo "${@: -1}" >> ~/noted; }', ...lines, "exit", ""].join("\n");
  const { stdout } = await box.runProgram("script", ["-qc", shell, "/dev/null"], keys);
  assert.ok(fs.existsSync(path.join(box.root, "noted")), stdout);
  return fs.readFileSync(path.join(box.root, "noted"), "utf8").trim().split("\n").map((word) => word.replace(/\/$/, ""));
}

test("bash completes commands, options, values, paths and revisions", async (t) => {
  assert.deepEqual(await typeInto(prepare(t), "bash --norc", "source <(codelore completion bash)"), expected);
});

test("zsh does, with the script on its fpath", async (t) => {
  const box = prepare(t);
  box.write({ ".zfunc/_codelore": await box.ask("completion", "zsh") }, box.root);
  const setUp = "bindkey -e; fpath+=~/.zfunc; autoload compinit; compinit -u -D";
  assert.deepEqual(await typeInto(box, `${shells}/zsh -f`, setUp), expected);
});

test("fish does, with the script where the installer puts it", async (t) => {
  const box = prepare(t);
  box.write({ ".local/share/fish/vendor_completions.d/codelore.fish": await box.ask("completion", "fish") }, box.root);
  const script = "for typed in $argv; complete -C \"codelore $typed\" | string replace -r '/?(\\t.*)?$' '' | string join ' '; end";
  const { stdout, stderr } = await box.runProgram(`${shells}/fish`, ["-c", script, "--", ...cases.map(([typed]) => typed)]);
  assert.deepEqual(stdout.trim().split("\n"), expected, stderr);
});

test("completing needs no data folder, and offers only what may come next", async (t) => {
  const box = new Sandbox(t, {});
  assert.equal(await box.ask("__complete", "repo", "list", "--w"), await box.ask("__complete", "--w"));
  assert.equal(await box.ask("__complete", "explore", "--", "--m"), "words\n");
  assert.equal(await box.ask("__complete", "completion", "bash", ""), "words\n");
  await box.assertFails(["completion", "csh"], 2, /bash, zsh or fish/);
  assert.ok(!fs.existsSync(box.env.CODELORE_DATA_DIR));
});
