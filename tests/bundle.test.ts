// The bundle of ./dev package, and installing from it and from a checkout.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { callDev, root } from "./support/dev.ts";
import { shop } from "./support/projects.ts";
import { binary, isRunning, Sandbox } from "./support/sandbox.ts";

const filesIn = (folder: string) =>
  fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => !fs.lstatSync(path.join(folder, name)).isDirectory());

async function succeed(box: Sandbox, program: string, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await box.runProgram(program, args);
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

/** In a mount namespace where the checkout, Bazel's output and the toolchain are empty folders. */
async function assertDoesMainJob(box: Sandbox, prefix: string): Promise<void> {
  const script = path.join(box.root, "main_job.sh");
  fs.copyFileSync(path.join(root, "tests/install/main_job.sh"), script);
  const hidden = [path.dirname(binary), path.dirname(await callDev("conda_environment", "libraries")), root];
  const hide = 'for each in "${@:2}"; do mount -t tmpfs hidden "$each" || exit; done; PATH=$1/bin:/usr/bin:/bin exec bash "$0"';
  assert.match(await succeed(box, "unshare", "-rm", "bash", "-c", hide, script, prefix, ...hidden), /ok: codelore token/);
}

test("the bundle", async (t) => {
  const box = new Sandbox(t, shop);
  const [made, bundle, vsix, prefix] = ["made", "moved here", "extension.vsix", ".local"].map((name) => path.join(box.root, name));
  const [installer, installed] = [path.join(bundle, "install.sh"), path.join(prefix, "bin/codelore")];
  fs.writeFileSync(vsix, "");
  await callDev("make_bundle", binary, vsix, made);
  fs.renameSync(made, bundle);
  // The default, which lies inside the default prefix.
  box.env.CODELORE_DATA_DIR = path.join(prefix, "share/codelore");
  const hostPid = async () => JSON.parse(await succeed(box, installed, "status", "--json")).pid as number;

  await t.test("runs where it lies, and needs only glibc", async () => {
    const program = path.join(bundle, "bin/codelore");
    assert.match(await succeed(box, program, "--no-daemon", "relations", "apply_discount"), /Cart\.total/);
    const libraries = fs.globSync(`${bundle}/lib/codelore/*.so*`);
    const needed = (await box.runProgram("ldd", [program, ...libraries])).stdout.matchAll(/(\S+) => (.*)/g);
    const glibc = /^(lib(c|dl|m|pthread|resolv|rt|util)\.so\.\d|.*ld-linux.*)$/;
    assert.deepEqual([...needed].filter(([, name, file]) => !file.startsWith(bundle) && !glibc.test(name)).map(([line]) => line), []);
    const pattern = '(dlopen|SharedLibrary)\\("\\K[^"]+';
    const loadedOnFirstUse = box.git(["-C", root, "grep", "-hoP", pattern, "--", "*.cc", "*.h"]).split("\n");
    assert.deepEqual(loadedOnFirstUse.filter((name) => !fs.existsSync(path.join(bundle, "lib/codelore", name))), []);
  });

  await t.test("has the licence of all that it holds", () => {
    const notices = fs.readFileSync(path.join(bundle, "share/doc/codelore/THIRD_PARTY.md"), "utf8");
    for (const name of ["libgit2", "librdkafka", "libstdcxx", "rocksdb", "nlohmann_json", "tree-sitter-python", "preact"]) {
      const version = new RegExp(`^\\| ${name} \\| (\\S+)`, "m").exec(notices)?.[1];
      assert.notDeepEqual(fs.globSync(`${bundle}/share/doc/codelore/licences/${name}-${version}/*`), [], name);
    }
  });

  await t.test("installs all of itself, and over an older release that is running", async () => {
    assert.match(await succeed(box, installer), /Installed codelore \S+ as .*\.local\/bin\/codelore\nPut .* on your PATH/);
    await succeed(box, installed, "knowledge", "store", "Prices are in cents");
    const old = await hostPid();
    box.write({ "lib/codelore/libobsolete.so.1": "", "bin/other": "" }, prefix);
    await succeed(box, installer, prefix);
    assert.notEqual(await hostPid(), old);
    assert.ok(!isRunning(old));
    const expected = ["bin/other", ...filesIn(bundle).filter((name) => name.includes("/"))];
    assert.deepEqual(filesIn(prefix).filter((name) => !name.startsWith("share/codelore/")).sort(), expected.sort());
  });

  await t.test("leaves the old release in place if the new one does not run", async () => {
    fs.writeFileSync(path.join(bundle, "bin/codelore"), "#!/bin/sh\nexit 1\n");
    fs.rmSync(path.join(bundle, "lib/codelore"), { recursive: true });
    const { code, stderr } = await box.runProgram(installer, [prefix]);
    assert.match(stderr, /does not run here/);
    assert.equal(code, 1);
    assert.equal((await box.runProgram(installer, ["--prefix", prefix])).code, 2);
    assert.deepEqual(fs.readdirSync(path.join(prefix, "lib")), ["codelore"]);
  });

  await t.test("does the main job once the bundle, the checkout and the toolchain are gone", async () => {
    fs.rmSync(bundle, { recursive: true });
    await assertDoesMainJob(box, prefix);
  });

  await t.test("uninstalls itself, and keeps the data and other programs", async () => {
    const pid = await hostPid();
    await succeed(box, path.join(prefix, "lib/codelore/uninstall.sh"));
    assert.ok(!isRunning(pid));
    assert.deepEqual(filesIn(prefix).filter((name) => !name.startsWith("share/codelore/")), ["bin/other"]);
    assert.match(await box.ask("knowledge", "recall", "prices"), /in cents/);
  });
});

test("what ./dev install installs does the main job without the checkout and the toolchain", async (t) => {
  const box = new Sandbox(t, {});
  const prefix = path.join(box.root, "a prefix");
  await callDev("install_program", binary, prefix);
  await assertDoesMainJob(box, prefix);
});
