// The bundle of ./dev package, moved away from where it was made.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { callDev } from "./support/dev.ts";
import { shop } from "./support/projects.ts";
import { binary, Sandbox } from "./support/sandbox.ts";

test("the bundle needs only glibc, and has the licence of all that it holds", async (t) => {
  const box = new Sandbox(t, shop);
  const [made, bundle, vsix] = ["made", "moved here", "extension.vsix"].map((name) => path.join(box.root, name));
  fs.writeFileSync(vsix, "");
  await callDev("make_bundle", binary, vsix, made);
  fs.renameSync(made, bundle);

  const program = path.join(bundle, "bin/codelore");
  const { stdout, stderr } = await box.runProgram(program, ["--no-daemon", "relations", "apply_discount"]);
  assert.match(stdout, /Cart\.total/, stderr);

  const libraries = fs.globSync(`${bundle}/lib/codelore/*`);
  const needed = (await box.runProgram("ldd", [program, ...libraries])).stdout.matchAll(/(\S+) => (.*)/g);
  const glibc = /^(lib(c|dl|m|pthread|resolv|rt|util)\.so\.\d|.*ld-linux.*)$/;
  assert.deepEqual([...needed].filter(([, name, file]) => !file.startsWith(bundle) && !glibc.test(name)).map(([line]) => line), []);
  const loadedOnFirstUse = box.git(["-C", import.meta.dirname, "grep", "-hoP", 'dlopen\\("\\K[^"]+', "--", "../*.cc", "../*.h"]).split("\n");
  assert.deepEqual(loadedOnFirstUse.filter((name) => !fs.existsSync(path.join(bundle, "lib/codelore", name))), []);

  const notices = fs.readFileSync(path.join(bundle, "share/codelore/THIRD_PARTY.md"), "utf8");
  for (const name of ["libgit2", "librdkafka", "libstdcxx", "rocksdb", "nlohmann_json", "tree-sitter-python", "preact"]) {
    const version = new RegExp(`^\\| ${name} \\| (\\S+)`, "m").exec(notices)?.[1];
    assert.notDeepEqual(fs.globSync(`${bundle}/share/codelore/licences/${name}-${version}/*`), [], name);
  }
});
