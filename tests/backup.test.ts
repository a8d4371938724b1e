// backup and restore in the embedded shape. serve_split.test.ts has those of a server.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { shop } from "./support/projects.ts";
import { Sandbox } from "./support/sandbox.ts";

interface Manifest {
  format: number;
  files: { path: string; sha256: string }[];
}

const sha256 = (file: string) => createHash("sha256").update(fs.readFileSync(file)).digest("hex");
const store = (box: Sandbox, text: string) => box.ask("call", "knowledge", JSON.stringify({ action: "store", text }));

/** Each file under the folder, with its hash. */
function contents(folder: string): string[] {
  const files = fs.readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map((entry) => path.join(entry.parentPath, entry.name)).map((file) => `${file} ${sha256(file)}`);
}

test("a restore brings back notes and marks as they were, and keeps what it replaces", async (t) => {
  const box = new Sandbox(t, shop);
  const backup = path.join(box.root, "my backups", "monday");
  await store(box, "The provider rounds down, so apply_discount must not round.");
  await box.ask("mark", "monday");
  const graph = await box.ask("export", "--rev", "monday");
  const { pid } = await box.status();
  assert.match(await box.ask("backup", `${backup}/`), /^backed up to .*: \d+ files/);
  assert.equal((await box.status()).pid, pid);
  await box.assertFails(["backup", backup], 1, /exists already/);
  const saved = contents(backup);

  await store(box, "Since Tuesday apply_discount is deprecated.");
  box.write({ "shop/cart.py": "" });
  await box.assertFails(["restore", backup], 1, /has data already; --force/);
  const { replaced } = await box.json<{ replaced: string }>("restore", backup, "--force");
  const assertMonday = async () => {
    assert.equal(await box.ask("export", "--rev", "monday"), graph);
    const answer = await box.ask("impact", "apply_discount");
    assert.deepEqual([/provider rounds/.test(answer), /Tuesday/.test(answer)], [true, false]);
    await box.ask("stop");
  };
  await assertMonday();

  box.env.CODELORE_DATA_DIR = replaced;
  assert.match(await box.ask("impact", "apply_discount", "--no-daemon"), /Tuesday/);
  box.env.CODELORE_DATA_DIR = path.join(box.root, "new", "data");
  await box.ask("restore", backup);
  await assertMonday();
  assert.deepEqual(contents(backup), saved);

  fs.mkdirSync(path.join(box.env.CODELORE_DATA_DIR, "restoring"));
  await box.assertFails(["status"], 1, /a restore .* was cut short/);
  await box.ask("restore", backup, "--force");
  await assertMonday();
});

test("a damaged or newer backup is refused, and nothing is touched", async (t) => {
  const box = new Sandbox(t, shop);
  await store(box, "The provider rounds down, so apply_discount must not round.");
  const good = path.join(box.root, "good");
  fs.mkdirSync(good);
  await box.ask("backup", good, "--no-daemon");
  await box.ask("stop");
  assert.match(await box.ask("restore", good, "--check"), /is sound/);

  const bad = path.join(box.root, "bad");
  const at = (name: string) => path.join(bad, name);
  const table = `knowledge/${fs.readdirSync(path.join(good, "knowledge")).find((name) => name.endsWith(".sst"))}`;
  const editManifest = (edit: (manifest: Manifest) => unknown) => {
    const manifest = JSON.parse(fs.readFileSync(at("backup.json"), "utf8")) as Manifest;
    edit(manifest);
    fs.writeFileSync(at("backup.json"), JSON.stringify(manifest));
  };
  const rehash = () => editManifest(({ files }) => files.forEach((file) => (file.sha256 = sha256(at(file.path)))));
  const flipByte = () => fs.writeFileSync(at(table), fs.readFileSync(at(table)).map((byte, i) => (i === 20 ? ~byte : byte)));
  const cases: [() => unknown, RegExp][] = [
    [flipByte, /is damaged: knowledge\/\d+\.sst does not match its hash/],
    [() => (flipByte(), rehash()), /is damaged/],
    [() => fs.truncateSync(at(table), 10), /does not match its hash/],
    [() => fs.rmSync(at("store"), { recursive: true }), /is damaged: store\/\S+ is missing/],
    [() => editManifest(({ files }) => files.pop()), /is not in its backup\.json/],
    [() => editManifest(({ files }) => (files[0].path = "../good/backup.json")), /lists \.\.\/good/],
    [() => (fs.rmSync(at(table)), fs.symlinkSync(path.join(good, table), at(table))), /cannot read/],
    [() => fs.truncateSync(at("backup.json"), 100), /cannot be understood/],
    [() => fs.rmSync(at("backup.json")), /is no backup/],
    [() => editManifest((manifest) => manifest.format++), /newer Codelore \(format 2; this one reads 1\)/],
    [() => (fs.writeFileSync(at("knowledge/FORMAT"), "99\n"), rehash()), /newer Codelore \(format 99/],
  ];
  const before = contents(box.env.CODELORE_DATA_DIR);
  for (const [damage, message] of cases) {
    fs.rmSync(bad, { recursive: true, force: true });
    fs.cpSync(good, bad, { recursive: true });
    damage();
    const damaged = contents(bad);
    await box.assertFails(["restore", bad, "--force"], 1, message);
    assert.deepEqual([contents(box.env.CODELORE_DATA_DIR), contents(bad)], [before, damaged]);
  }
});
