// The limits on what is indexed, and on memory and disk.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { Agent } from "../../tests/support/agent.ts";
import { binary, type Files } from "../../tests/support/sandbox.ts";
import { assertRefused, edge, type Lab, succeeded, times, type Trials } from "./lab.ts";

function python(bytes: number): string {
  const code = times(Math.floor(bytes / 100), (i) => `def f${i}(a):\n    """Adds one to a number, and rounds it down."""\n    return f0(a) + 1\n`);
  return code.join("").padEnd(bytes, "\n");
}

function makeFolders(lab: Lab, count: number): string[] {
  const folders = times(count, (i) => path.join(lab.box.root, `other_${i}`));
  for (const folder of folders) lab.box.write({ "main.py": "def main(): pass\n" }, folder);
  return folders;
}

async function describePackage(lab: Lab, name: string, fields: object, files: Files): Promise<string> {
  lab.box.write({ "package.json": JSON.stringify({ dependencies: { [name]: "1" } }) });
  const manifest = JSON.stringify({ name, version: "1.0.0", types: "index.d.ts", ...fields });
  lab.box.write({ "package.json": manifest, ...files }, path.join(lab.box.project, "node_modules", name));
  return succeeded(await lab.call("codelens_dependencies", { packageName: name }));
}

export const codeTrials: Trials = {
  async "A file"(lab, usual, most) {
    const status = await lab.statusWith({ "at.py": python(usual), "past.py": python(usual + 1) });
    assert.match(status, /past\.py.*large/);
    assert.doesNotMatch(status, /at\.py/);
    assert.doesNotMatch(await lab.statusWith({ "at.py": python(most) }, `--max-file-size=${most}`), /at\.py/);
    assertRefused(await lab.run(["status", `--max-file-size=${most + 1}`]), /from 1 to/);
  },
  async "Nesting in source code"(lab, levels) {
    const nested = (count: number) => `x = ${"[\n".repeat(count)}${"]\n".repeat(count)}`;
    const status = await lab.statusWith({ "at.py": nested(levels - 10), "past.py": nested(levels), "far.py": nested(200_000) });
    for (const skipped of [/past\.py.*nested/, /far\.py.*nested/]) assert.match(status, skipped);
    assert.doesNotMatch(status, /at\.py/);
  },
  "Parsing a file": ["services/ingest/fuzzing/recovery_test.cc", "GivesUpOnAnErrorThatKeepsGrowing"],
  async "Nesting of folders"(lab, levels) {
    const files = { [`${"a/".repeat(levels)}at.py`]: "def deepest(): pass\n", [`${"b/".repeat(10 * levels)}past.py`]: "" };
    assert.match(await lab.statusWith(files), /b\/b.*deep/);
    assert.match(succeeded(await lab.run(["search", "deepest"])), /at\.py:1/);
  },
  async "A tree"(lab, entries) {
    lab.box.commit("First");
    // Each level names the one below ten times.
    let entry = `100644 blob ${lab.box.git(["rev-parse", "HEAD:shop/prices.py"])}`;
    for (let count = 1; count <= 100 * entries; count *= 10) {
      const tree = await lab.box.runProgram("git", ["mktree"], times(10, (i) => `${entry}\t${i}.py\n`).join(""));
      entry = `040000 tree ${tree.stdout.trim()}`;
    }
    const commit = lab.box.git(["commit-tree", "-m", "Vast", entry.split(" ")[2]]);
    assertRefused(await lab.run(["status", "--rev", commit]), new RegExp(`over ${entries} files and folders`));
  },
  async "A `.gitignore`"(lab, bytes) {
    const rules = (size: number) => `private.py\n${times(size / 10, (i) => `junk${i}\n`).join("")}`.slice(0, size).padEnd(size, "#");
    const ignored = "def never_indexed(): pass\n";
    const files = { "at/.gitignore": rules(bytes), "past/.gitignore": rules(bytes + 1), "at/private.py": ignored, "past/private.py": ignored };
    assert.match(await lab.statusWith(files), /past.*\.gitignore/);
    assert.doesNotMatch(succeeded(await lab.run(["search", "never_indexed"])), /private\.py/);
  },
  "Linking one call": ["services/ingest/fixtures/limits_test.cc", "LongChainsAndExplodingTypesEndAndLeaveTheRestResolved"],
  "Bindings of one name in one scope": ["services/ingest/fuzzing/recovery_test.cc", "OfThousandsOnlyTheirOwnCallsAreUnresolved"],
  async "A config file"(lab, bytes, dots) {
    const withConfig = (text: string) => {
      lab.box.write({ ".config/codelore/config.toml": text }, lab.box.root);
      return lab.run(["status"]);
    };
    await edge(bytes, /has over/, (size) => withConfig("#".repeat(size)));
    await edge(dots, /has over/, (count) => withConfig(`#${".".repeat(count)}`));
    await withConfig("");
    assert.match(await lab.statusWith({ ".codelore.toml": "#".repeat(bytes + 1) }), /warning: .*\.codelore\.toml/);
  },
  async "An agent's config, for `setup`"(lab, bytes) {
    const config = "{}".padEnd(bytes + 1, "\n");
    lab.box.write({ ".mcp.json": config });
    assertRefused(await lab.run(["setup", "claude"]), /\.mcp\.json/);
    assert.ok(fs.readFileSync(path.join(lab.box.project, ".mcp.json"), "utf8") === config);
    lab.box.write({ ".mcp.json": config.slice(0, bytes - 1000) });
    succeeded(await lab.run(["setup", "claude"]));
  },
  async "A revision's name; a mark's"(lab, revision, mark) {
    lab.box.commit("First");
    const head = (size: number) => (size % 2 ? "@" : "HEAD").padEnd(size, "^0");
    await edge(revision, /at most/, (size) => lab.run(["status", "--rev", head(size)]));
    await edge(mark, /100/, (size) => lab.run(["mark", "m".repeat(size)]));
  },
  async "`index --history`"(lab, commits) {
    lab.box.commit("First");
    await edge(commits, new RegExp(`from 1 to ${commits}\\b`), (count) => lab.run(["index", "--history", `${count}`]));
  },
  async "Configured projects"(lab, projects) {
    const set = (count: number) => ({ action: "configure", projectAction: "set", projects: makeFolders(lab, count) });
    await edge(projects, /at most/, (count) => lab.call("codebase", set(count)));
  },
  async "An installed package"(lab, entryPoints, exports, files, bytes) {
    const declare = (i: number) => `export declare const c${i}: number;\n`;
    const modules = (count: number) => Object.fromEntries(times(count, (i) => [`m${i}.d.ts`, declare(i)]));
    const entries = Object.fromEntries(times(entryPoints + 1, (i) => [`./m${i}`, `./m${i}.d.ts`]));
    const index = times(files + 1, (i) => `export * from "./m${i}";\n`).join("");
    const cut = /too large to read whole/;
    assert.doesNotMatch(await describePackage(lab, "at", {}, { "index.d.ts": times(exports, declare).join("") }), cut);
    assert.match(await describePackage(lab, "exports", {}, { "index.d.ts": times(exports + 1, declare).join("") }), cut);
    assert.match(await describePackage(lab, "entries", { exports: entries }, modules(entryPoints + 1)), cut);
    assert.match(await describePackage(lab, "files", {}, { "index.d.ts": index, ...modules(files + 1) }), cut);
    assert.match(await describePackage(lab, "bytes", {}, { "index.d.ts": declare(0).padEnd(bytes + 1, "\n") }), cut);
  },
  async "An imported graph"(lab, bytes) {
    // Written by a pipeline, since no string of this process can be so long.
    const node = { id: "n%d", kind: "Function", name: "f", qualifiedName: "f", filePath: "a.py", docstring: "%s" };
    const script = `BEGIN { while (length(text) < 500000) text = text text "word ";
      printf "{\\"format\\": 1, \\"edges\\": [], \\"nodes\\": [";
      for (i = 0; i * length(text) < ${1.05 * bytes}; i++) printf "%s" ${JSON.stringify(JSON.stringify(node))}, i ? "," : "", i, text;
      print "]}" }`;
    const pipeline = 'awk "$1" | "$0" --no-daemon import /dev/stdin vast';
    assertRefused(await lab.box.runProgram("sh", ["-c", pipeline, binary, script]), /GiB/);
    const endless = '(echo \'{"revision": "\' | tr -d "\\n"; yes | tr -d "\\n") | "$0" --no-daemon import - endless';
    assertRefused(await lab.box.runProgram("sh", ["-c", endless, binary]), /16 MiB/);
  },
  "Loaded snapshots": ["services/graph/store/store_test.cc", "StaysWithinItsMemoryBudget"],
  "Indexes that are derived on first use": ["services/graph/search/pruning_test.cc", "TextSearchFindsEveryLineWhateverTheLayersAndTheMemory"],
  async "Open checkouts"(lab, checkouts) {
    const agent = await Agent.start(lab.box, "handshake", ["--no-daemon"]);
    for (const repo of makeFolders(lab, 3 * checkouts)) {
      assert.match(await agent.ask("search", { action: "find", query: "main", repo }), /main\.py:1/);
    }
    const { pid } = await lab.box.status();
    const handles = fs.readdirSync(`/proc/${pid}/fd`).map((name) => `/proc/${pid}/fd/${name}`);
    const watchers = handles.filter((handle) => fs.existsSync(handle) && fs.readlinkSync(handle).includes("inotify"));
    assert.equal(watchers.length, checkouts);
  },
  "Rebuilds of a damaged index": ["lib/storage/damage_test.cc", "ARecordThatDoesNotDecodeIsDamageButRebuildsDoNotGoOnForEver"],
};
