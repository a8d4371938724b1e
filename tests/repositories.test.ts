// A server's repositories: adding and removing them, their revisions, and what may be fetched.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import * as http from "node:http";
import type { AddressInfo } from "node:net";
import * as path from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { listed, version, versionOn, WatchedGit } from "./support/hosting.ts";
import { OriginRepository } from "./support/origin.ts";
import { Sandbox } from "./support/sandbox.ts";
import { TeamServer, until } from "./support/server.ts";

const server = await TeamServer.prepare({ flags: ["--poll-interval", "0s"] });
const folder = (name: string) => path.join(server.root, name);
const git = new WatchedGit(folder("bin"));
const redirecting = http.createServer((request, response) => {
  response.writeHead(301, { location: server.origin.url + request.url }).end();
});
await once(redirecting.listen(0, "127.0.0.1"), "listening");
const redirectingUrl = `http://127.0.0.1:${(redirecting.address() as AddressInfo).port}`;
fs.mkdirSync(folder("credentials"));
fs.mkdirSync(folder("allowed"));
Object.assign(server.process.ingest.env, {
  PATH: git.path,
  CODELORE_ALLOWED_GIT_HOSTS: `${server.origin.url},${redirectingUrl}`,
  CODELORE_ALLOWED_GIT_FOLDERS: folder("allowed"),
  CODELORE_GIT_CREDENTIALS_DIR: folder("credentials"),
  CODELORE_MAX_MIRROR_BYTES: "300000",
  CODELORE_GIT_CREDENTIAL_CI_BOT: "token-of-the-variable",
});
after(() => (redirecting.close(), server.stop()));
await server.start();

const mirrorOf = (id: string) => path.join(server.dataFolder("ingest"), "mirrors", `${id}.git`);

async function refusal(...args: string[]): Promise<string> {
  const { code, stderr } = await server.run(["repo", ...args]);
  assert.notEqual(code, 0, args.join(" "));
  return stderr;
}

/** A time after all that has happened, and before all that will. */
async function moment(): Promise<string> {
  await sleep(3);
  const now = new Date().toISOString();
  await sleep(3);
  return now;
}

test("a repository gets its URL's path as its name, and the id of a local clone", async (t) => {
  const origin = server.origin.create("acme/api", version("first"));
  assert.match(await server.ask("repo", "add", origin.url, "--wait"), /^acme\/api: ready[^]*main@[0-9a-f]{7}/);
  assert.equal(await versionOn(server, "acme/api"), "first");
  assert.equal(await versionOn(server, "api"), "first");
  const box = new Sandbox(t, {});
  origin.cloneInto(box.project);
  await box.ask("index");
  const id = (await listed(server, "acme/api"))?.id ?? "none";
  const files = fs.readdirSync(box.env.CODELORE_DATA_DIR, { recursive: true, withFileTypes: true });
  assert.ok(files.some((file) => file.isFile() && fs.readFileSync(path.join(file.parentPath, file.name)).includes(id)));

  const other = server.origin.create("other/api", version("other"));
  assert.match(await refusal("add", other.url, "--name", "acme/api"), /another repository is named acme\/api/);
  assert.match(await refusal("add", other.url, "--name", "a:*"), /a repository's name/);
  await server.ask("repo", "add", origin.url, "--name", "renamed", "--wait");
  assert.equal((await listed(server, "renamed"))?.id, id);
  assert.equal(await listed(server, "acme/api"), undefined);
});

test("a credential comes from a file or a variable, and shows nowhere", async () => {
  const origin = server.origin.create("private", version("hidden"));
  origin.credentials = "deploy:password of the file";
  assert.match(await refusal("add", origin.url, "--wait"), /wants a credential/);
  assert.match(await versionOn(server, "private"), /not indexed: .*wants a credential/);
  assert.match(await refusal("add", origin.url, "--credential", "absent"), /no credential of that name/);
  assert.match(await refusal("add", origin.url, "--credential", "../bin/git"), /a credential's name/);
  const inUrl = await refusal("add", origin.url.replace("//", "//deploy:password-of-the-url@"));
  assert.match(inUrl, /--credential/);

  fs.writeFileSync(folder("credentials/deploy"), "\ufeffdeploy:password of the file\r\n");
  await server.ask("repo", "add", origin.url, "--credential", "deploy", "--wait");
  assert.equal(await versionOn(server, "private"), "hidden");
  origin.credentials = "x-access-token:token-of-the-variable";
  const refused = await refusal("sync", "private", "--wait");
  await server.ask("repo", "add", origin.url, "--credential", "ci-bot", "--wait");
  fs.writeFileSync(folder("credentials/127.0.0.1"), "token-of-the-variable");
  await server.ask("repo", "add", origin.url, "--wait");
  fs.rmSync(folder("credentials/127.0.0.1"));

  const stored = fs.readdirSync(server.dataFolder("ingest"), { recursive: true, withFileTypes: true });
  const seen = [inUrl, refused, git.calls, JSON.stringify(server.process.ingest.log), await server.ask("token", "audit")];
  for (const file of stored) if (file.isFile()) seen.push(fs.readFileSync(path.join(file.parentPath, file.name), "latin1"));
  const encoded = ["deploy:password of the file", origin.credentials].map((login) => btoa(login));
  for (const secret of ["password of the file", "password-of-the-url", "token-of-the-variable", ...encoded]) {
    assert.ok(!seen.join().includes(secret), secret);
  }
});

test("only allowed origins are fetched, with no redirect and no hook", async () => {
  const outside = server.origin.create("outside", version("outside"));
  assert.match(await refusal("add", outside.url.replace("http:", "https:")), /--allowed-git-hosts/);
  assert.match(await refusal("add", outside.url.replace("127.0.0.1", "localhost")), /--allowed-git-hosts/);
  fs.symlinkSync(outside.folder, folder("allowed/link"));
  for (const url of [outside.folder, `file://${outside.folder}`, folder("allowed/link")]) {
    assert.match(await refusal("add", url), /--allowed-git-folders/);
  }
  assert.match(await refusal("add", `${redirectingUrl}/outside.git`, "--wait"), /redirects are not followed/);
  await server.ask("repo", "remove", "outside");
  assert.equal(outside.requests, 0);

  const inside = new OriginRepository(folder("allowed/my tools"), "");
  inside.commit(version("inside"));
  await server.ask("repo", "add", `file://${inside.folder}`, "--wait");
  const hooks = path.join(mirrorOf((await listed(server, "my-tools"))?.id ?? ""), "hooks");
  fs.mkdirSync(hooks);
  fs.writeFileSync(path.join(hooks, "reference-transaction"), `#!/bin/sh\n: > '${folder("ran")}'`, { mode: 0o755 });
  inside.commit(version("later"));
  await server.ask("repo", "sync", "my-tools", "--wait");
  assert.equal(await versionOn(server, "my-tools"), "later");
  assert.ok(!fs.existsSync(folder("ran")));
});

test("branches, tags, commits, marks and moments are all answered", async () => {
  const origin = server.origin.create("past", version("first"));
  origin.git(["checkout", "--orphan", "trunk"]);
  const old = origin.commit(version("old"), "Old", "2020-01-01T12:00:00Z");
  origin.git(["tag", "-a", "-m", "One", "v1"]);
  origin.git(["branch", "-D", "main"]);
  origin.commit(version("middle"), "Middle", "2021-01-01T12:00:00Z");
  for (const name of ["release/1", "topic"]) {
    origin.git(["checkout", "-b", name, "trunk"]);
    origin.commit(version(name.replace("/", "")));
  }
  origin.git(["checkout", "trunk"]);
  origin.commit(version("present"), "Present", "2022-01-01T12:00:00Z");
  await server.ask("repo", "add", origin.url, "--branch", "release/*", "--wait");
  const branches = async () => (await listed(server, "past"))?.branches.map(({ name }) => name);
  assert.deepEqual(await branches(), ["trunk", "release/1"]);

  const at = (more: object) => versionOn(server, "past", more);
  const revisions = { HEAD: "present", "release/1": "release1", "origin/topic": "topic", v1: "old", "trunk~1": "middle" };
  for (const [rev, name] of Object.entries({ ...revisions, [old]: "old", [old.slice(0, 8)]: "old" })) {
    assert.equal(await at({ rev }), name, rev);
  }
  assert.match(await at({ rev: "absent" }), /unknown revision "absent"/);
  assert.equal(await at({ at: "2021-06-01" }), "middle");
  assert.match(await at({ at: "2019-01-01" }), /before the history of trunk/);
  await server.ask("mark", "before", "--repo", "past");

  // A commit that the server has not heard of is fetched for the question.
  origin.git(["reset", "--hard", "v1"]);
  const forced = origin.commit(version("forced"));
  assert.equal(await at({ rev: forced }), "forced");
  assert.equal(await at({}), "present");
  const before = await moment();
  origin.git(["branch", "-D", "release/1"]);
  await server.ask("repo", "sync", "past", "--wait");
  assert.deepEqual(await branches(), ["trunk"]);
  assert.equal(await at({}), "forced");
  for (const then of [{ at: before }, { knownAt: before }, { rev: "before" }]) assert.equal(await at(then), "present");
  assert.match(await at({ rev: "release/1" }), /unknown revision/);
  assert.equal(await at({ rev: "release/1", at: before }), "release1");

  origin.git(["checkout", "topic"]);
  await server.ask("repo", "sync", "past", "--wait");
  assert.equal(await at({}), "topic");
  assert.equal(await at({ knownAt: before }), "present");
});

test("history is backfilled from the mirror, and a base is the merge base", async () => {
  const origin = server.origin.create("log", { "app.py": "def price():\n    return 1\n" });
  origin.commit({ "app.py": "def price():\n    return 2\n" }, "Raise the price");
  origin.git(["checkout", "-b", "side"]);
  origin.commit({ "side.py": "def aside():\n    pass\n" });
  origin.git(["checkout", "main"]);
  origin.commit({ "more.py": "def more():\n    pass\n", ".codelore.toml": "max_depth = 'deep'\n" });
  assert.match(await server.ask("repo", "add", origin.url, "--wait"), /warning +\.codelore\.toml:1/);
  await server.ask("index", "--history", "5", "--repo", "log");
  assert.match(await server.ask("log", "price", "--repo", "log"), /Raise the price/);
  const impact = await server.askTool("impact", { base: "side", repo: "log" });
  assert.match(impact, /more/);
  assert.doesNotMatch(impact, /aside/);
  assert.match(await server.ask("index", "--full", "--repo", "log"), /2 parsed/);
});

test("an origin with no commit is ready, and says why it has no answers", async () => {
  const origin = server.origin.create("empty", {});
  origin.git(["update-ref", "-d", "refs/heads/main"]);
  assert.match(await server.ask("repo", "add", origin.url, "--wait"), /no commit yet/);
  assert.match(await versionOn(server, "empty"), /no commit yet/);
  origin.commit(version("born"));
  await server.ask("repo", "sync", "empty", "--wait");
  assert.equal(await versionOn(server, "empty"), "born");
});

test("a push that makes a mirror too large is refused, and what was indexed is still served", async () => {
  const origin = await server.addRepository("swollen", version("small"));
  origin.commit({ ...version("large"), "noise.txt": randomBytes(400_000).toString("base64") });
  assert.match(await refusal("sync", "swollen", "--wait"), /over 300000 bytes; raise --max-mirror-bytes/);
  assert.equal(await versionOn(server, "swollen"), "small");
  await server.ask("repo", "remove", "swollen");
});

test("an origin that is damaged costs the server nothing that it has", async () => {
  const origin = await server.addRepository("rotten", version("tagged"));
  origin.git(["tag", "v1"]);
  await server.ask("repo", "sync", "rotten", "--wait");
  origin.commit(version("lost"));
  const blob = origin.git(["rev-parse", "HEAD:app.py"]);
  fs.rmSync(path.join(origin.folder, ".git/objects", blob.slice(0, 2), blob.slice(2)));
  assert.match(await refusal("sync", "rotten", "--wait"), /git fetch failed/);
  assert.equal(await versionOn(server, "rotten", { rev: "v1" }), "tagged");
  await server.ask("repo", "remove", "rotten");
});

test("removing a repository frees its mirror, its graph and its knowledge", async () => {
  const origin = await server.addRepository("doomed", version("first"));
  const id = (await listed(server, "doomed"))?.id ?? "";
  const recall = () => server.askTool("knowledge", { action: "recall", text: "lighthouse", repo: "doomed" });
  await server.askTool("knowledge", { action: "store", text: "The lighthouse is painted red.", repo: "doomed" });
  await server.ask("mark", "kept", "--repo", "doomed");

  assert.match(await server.ask("repo", "remove", "doomed", "--keep-knowledge"), /removed doomed/);
  assert.match(await versionOn(server, "doomed"), /repository/);
  await until("its removal", async () => !(await listed(server, "doomed")));
  assert.ok(!fs.existsSync(mirrorOf(id)));
  await server.ask("repo", "add", origin.url, "--wait");
  assert.match(await versionOn(server, "doomed", { rev: "kept" }), /unknown revision/);
  assert.match(await recall(), /painted red/);

  // The job that hangs is given up.
  origin.behaviour = "hang";
  const asked = origin.requests;
  await server.ask("repo", "sync", "doomed");
  await until("a fetch", () => origin.requests > asked);
  await server.ask("repo", "remove", "doomed");
  await until("its removal", async () => !(await listed(server, "doomed")), 30);
  origin.behaviour = "serve";
  await server.ask("repo", "add", origin.url, "--wait");
  assert.doesNotMatch(await recall(), /painted red/);
});
