// Private edits: a clone asks a team server, and gets the answers that a local index would give.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import * as path from "node:path";
import test, { after } from "node:test";
import { GrpcClient } from "./access/grpc.ts";
import { pathsOf, type Selection } from "./affected/selection.ts";
import { Agent } from "./support/agent.ts";
import { binary, type Sandbox } from "./support/sandbox.ts";
import { TeamServer } from "./support/server.ts";
import { callerOfTotal, createToken, developer, locally, shop } from "./team/team.ts";

const server = await TeamServer.start();
after(() => server.stop());
const origin = await server.addRepository("acme/shop", shop);
const [writer, reader] = await Promise.all([
  createToken(server, "writer", "acme/shop:write"),
  createToken(server, "reader", "acme/shop:read"),
]);

const keyFile = "-----BEGIN RSA PRIVATE KEY-----\n" + "MIIEowIBAAKCAQEAkeyMaterialThatMustStayHome0123456789abcdefghijk\n".repeat(4) + "-----END RSA PRIVATE KEY-----\n";

async function assertAsLocal(box: Sandbox, ...args: string[]): Promise<string> {
  // A private file's hash is its owner's own.
  const comparable = (text: string) => text.replace(/("kind":"File".*),"contentHash":"\w+"/g, "$1");
  const remote = await box.ask(...args);
  assert.equal(comparable(remote), comparable(await box.ask(...args, ...locally)), args.join(" "));
  return remote;
}

async function affected(box: Sandbox, ...args: string[]): Promise<string[]> {
  return pathsOf(await box.json<Selection>("affected", ...args)).sort();
}

test("a clean clone sends nothing, and keeps no data", async (t) => {
  const box = developer(t, server, reader, origin);
  const answer = await box.json<{ snapshot: string; revision: string }>("relations", "total");
  assert.equal(answer.snapshot, (await server.json<{ snapshot: string }>("relations", "total")).snapshot);
  assert.match(answer.revision, /^main@\w{7}$/);
  assert.ok(!fs.existsSync(box.env.CODELORE_DATA_DIR));
});

test("unpushed commits, edits, new files, renames and deletions give the local index's graph", async (t) => {
  const box = developer(t, server, reader, origin);
  box.git(["checkout", "-b", "work"]);
  box.write({ "refund.py": callerOfTotal("refund"), "logo.png": Buffer.from([0x89, 0, 1, 2]) });
  box.git(["mv", "mail.py", "post.py"]);
  box.commit("Refund");
  box.write({
    "cart.py": "def total(items):\n    return tax(sum(items))\n\n\ndef tax(n):\n    return n\n",
    "new é/report.py": callerOfTotal("report"),
    "wide.py": Buffer.from("\ufeffdef wide(): pass\n", "utf16le"),
    "app.min.js": "var a=1;",
    "empty.py": "",
    "huge.txt": "x\n".repeat(600_000),
  });
  fs.rmSync(path.join(box.project, "checkout.py"));
  fs.symlinkSync("/etc/passwd", path.join(box.project, "link.py"));
  assert.match(await assertAsLocal(box, "export"), /"work@\w{7}\+edits"/);
  await assertAsLocal(box, "export", "--rev", "HEAD");
  await assertAsLocal(box, "diff", "HEAD~1", "HEAD");
  await assertAsLocal(box, "call", "impact", '{"base": "origin/main"}');
  await assertAsLocal(box, "call", "codebase", JSON.stringify({ action: "source", path: `${box.project}/cart.py` }));
  assert.match(await box.ask("log", "total"), /\+edits/);

  await box.ask("index");
  box.write({ ".codelore.toml": 'excludes = ["tests/"]\n[extensions]\n".ini" = "python"\n' });
  await assertAsLocal(box, "export");
});

test("an agent sees each save, and an unchanged tree sends nothing", async (t) => {
  const box = developer(t, server, reader, origin);
  const agent = await Agent.start(box);
  for (let i = 0; i < 5; i++) {
    box.write({ "draft.py": callerOfTotal(`draft${i}`) });
    assert.deepEqual((await agent.callers("total")).match(/draft\d/g), [`draft${i}`]);
  }
  const layers = async () => (await server.process.ingest.metrics()).split("\n").filter((l) => l.includes("PutLayer"));
  const before = await layers();
  assert.notDeepEqual(before, []);
  await agent.callers("total");
  assert.deepEqual(await layers(), before);
  box.commit("Draft");
  assert.doesNotMatch(await agent.callers("total"), /\+edits/);
  box.git(["reset", "--hard", "origin/main"]);
  assert.doesNotMatch(await agent.callers("total"), /draft/);
});

test("ignored files and secrets stay on the developer's machine", async (t) => {
  const box = developer(t, server, reader, origin);
  box.write({
    "build/out.py": "staysHome = 1\n",
    ".env": "TOKEN=staysHome\n",
    "deploy.txt": keyFile,
    "mine/notes.py": "staysHome = 2\n",
    "keys.py": `def signer():\n    return """${keyFile}"""\n`,
  });
  const ask = (...args: string[]) => box.ask(...args, "--excludes", "mine/");
  assert.match(await ask("call", "search", '{"action": "text", "query": "stayshome|stayhome", "mode": "regex"}'), /^no line/);
  assert.match(await ask("search", "signer"), /keys\.py/);
  assert.doesNotMatch(await ask("status"), /\.env|deploy\.txt|out\.py/);
});

test("nobody else sees a layer: not by cursor, mark, note or count", async (t) => {
  const [box, other] = [developer(t, server, writer, origin), developer(t, server, server.adminToken, origin)];
  const stats = () => other.json<{ snapshots: number }>("call", "codebase", '{"action": "stats"}');
  const { snapshots } = await stats();
  box.write({ "hush_plan.py": Array.from({ length: 60 }, (_, i) => callerOfTotal(`hush${i}`)).join("") });
  const question = { symbol: "total", direction: "callers", max_tokens: 150 };
  const page = await box.ask("call", "relations", JSON.stringify(question));
  const [cursor] = /\d{6}-\d+-\d+-p\w+/.exec(page) ?? [];
  const next = ["call", "relations", JSON.stringify({ ...question, cursor })];
  assert.match(await box.ask(...next), /hush/);
  await other.assertFails(next, 1, /not stored/);

  await box.ask("mark", "before");
  box.write({ "later.py": callerOfTotal("later") });
  assert.doesNotMatch(await box.ask("diff", "before"), /hush/);
  assert.deepEqual(await affected(box, "--base", "before"), []);
  await other.assertFails(["relations", "total", "--rev", "before"], 1, /unknown revision/);

  await box.ask("knowledge", "store", "This one rounds up.", "--about", "hush7");
  assert.match(await box.ask("relations", "hush7"), /rounds up/);
  const seen = await other.ask("knowledge", "recall", "rounds up", "--json");
  assert.match(seen, /rounds up/);
  assert.doesNotMatch(seen, /hush_plan|"p[0-9a-f]{40}"/);
  assert.equal((await stats()).snapshots, snapshots);
});

test("the server checks a layer's paths, hashes its texts, and lends none of them to another", async (t) => {
  const as = (token: string) => ({ authorization: `Bearer ${token}` });
  const grpc = await GrpcClient.connect(server.grpcAddress, as(reader));
  t.after(() => grpc.close());
  const layer = { context: { repository: "acme/shop" }, base: origin.git(["rev-parse", "HEAD"]) };
  const put = (token: string, ...files: Record<string, string | boolean>[]) =>
    grpc.call("OverlayService.PutLayer", { ...layer, files }, as(token));
  const source = "def plan(): pass\n";
  const text = Buffer.from(source).toString("base64");
  const textId = createHash("sha1").update(`blob ${source.length}\0${source}`).digest("base64");

  const sent = await put(writer, { path: "plan.py", text });
  assert.deepEqual((await put(writer, { path: "plan.py", textId })).messages, sent.messages);
  assert.deepEqual((await put(reader, { path: "plan.py", textId })).messages[0].missing, ["plan.py"]);
  assert.notEqual((await put(reader, { path: "plan.py", text })).messages[0].snapshot, sent.messages[0].snapshot);
  for (const bad of ["", "/etc/passwd", "../up.py", "a//b.py", "a/./b.py", "nul\0.py", "x".repeat(5000)]) {
    assert.equal((await put(reader, { path: bad, text })).code, "INVALID_ARGUMENT", bad);
  }
  assert.equal((await put(reader, { path: "a.py", text }, { path: "a.py", removed: true })).code, "INVALID_ARGUMENT");
  assert.equal((await put(reader, { path: "a.py", textId: "AAAA" })).code, "INVALID_ARGUMENT");
  assert.equal((await put(reader, { path: "cart.py/inside.py", text }, { path: ".git/config", text })).code, "OK");

  const archives: [number, string, string][] = [[1, text, "INVALID_ARGUMENT"], [99, "", "FAILED_PRECONDITION"]];
  for (const [format, data, code] of archives) {
    const request = { context: layer.context, archive: { format, data } };
    assert.equal((await grpc.call("KnowledgeService.ImportKnowledge", request, as(writer))).code, code);
  }
});

test("a layer outlives a restart, and is sent again to a server that has lost it", async (t) => {
  const own = await TeamServer.start();
  t.after(() => own.stop());
  const repository = await own.addRepository("shop", shop);
  const data = own.dataFolder("graph");
  await own.process.graph.stop();
  fs.cpSync(data, `${data}-before`, { recursive: true });
  await own.start();
  const box = developer(t, own, own.adminToken, repository);
  box.write({ "draft.py": callerOfTotal("draft") });
  const agent = await Agent.start(box);
  const answer = await agent.callers("total");
  assert.match(answer, /draft/);
  await own.process.graph.stop("SIGKILL");
  await own.start();
  assert.equal(await agent.callers("total"), answer);
  await own.process.graph.stop();
  fs.rmSync(data, { recursive: true });
  fs.renameSync(`${data}-before`, data);
  await own.start();
  assert.equal(await agent.callers("total"), answer);
});

test("too large a layer is refused with its cause, and revisions can still be asked about", async (t) => {
  const box = developer(t, server, reader, origin);
  for (let i = 0; i < 36; i++) box.write({ [`dump/${i}.txt`]: `line ${i}.\n`.padEnd(10, "\n").repeat(99_000) });
  await box.assertFails(["relations", "total"], 1, /36 of them in dump.*32 MiB/);
  assert.match(await box.ask("relations", "total", "--rev", "HEAD"), /pay/);
});

test("a sparse checkout deletes nothing, and a fork is known by its commits", async (t) => {
  const box = developer(t, server, reader, origin);
  box.git(["remote", "set-url", "origin", "https://git.example.com/fork/shop.git"]);
  box.git(["sparse-checkout", "set", "--no-sparse-index", "docs"]);
  assert.ok(!fs.existsSync(path.join(box.project, "tests")));
  box.write({ "draft.py": callerOfTotal("draft") });
  const callers = await box.ask("relations", "total");
  for (const name of ["draft", "test_total"]) assert.ok(callers.includes(name), callers);
});

test("nothing is sent from a project that the server does not have", async (t) => {
  const box = developer(t, server, reader);
  box.write({ "other.py": "def unrelated(): pass\n" });
  box.commit("Start");
  const { stdout, stderr } = await box.run("search", "unrelated");
  assert.match(stdout, /^no symbol matches/);
  assert.match(stderr, /not a clone of a repository on the server/);
});

test("the documented CI jobs test a commit that was never pushed, from a clone of depth 1", async (t) => {
  const box = developer(t, server, reader, origin);
  const forkPoint = box.git(["rev-parse", "HEAD"]);
  box.git(["checkout", "-b", "work"]);
  box.write({ "cart.py": `${shop["cart.py"]}\n\nRATE = 2\n` });
  box.commit("Change the cart");
  origin.commit({ "mail.py": `${shop["mail.py"]}\n\nHOST = 1\n` });
  await server.ask("repo", "sync", "acme/shop", "--wait");
  box.git(["fetch", origin.folder, "main:main"]);
  box.git(["checkout", "-b", "merge", "main"]);
  box.git(["merge", "--no-ff", "-m", "Merge", "work"]);
  assert.deepEqual(await affected(box, "--base", "main", "--head", "work"), ["tests/test_cart.py"]);

  const page = fs.readFileSync(new URL("../docs/affected.md", import.meta.url), "utf8");
  const jobs = page.slice(page.indexOf("### With a team server"));
  const [, github] = /- run: \|\n((?: {10}.*\n)+)/.exec(jobs) ?? [];
  const [, gitlab] = /script:\n((?: {4}- .*\n)+)/.exec(jobs) ?? [];
  for (const [branch, script] of [["merge", github], ["work", gitlab.replace(/^ {4}- /gm, "")]]) {
    const clone = path.join(box.root, branch);
    box.git(["clone", "--depth=1", "--branch", branch, `file://${box.project}`, clone]);
    box.git(["-C", clone, "remote", "set-url", "origin", origin.url]);
    const setting = `cd ${clone}; PATH=${path.dirname(binary)}:$PATH RUNNER_TEMP=${box.root}
      export GITHUB_BASE_REF=main CI_MERGE_REQUEST_DIFF_BASE_SHA=${forkPoint} CI_NODE_INDEX=1 CI_NODE_TOTAL=1`;
    const { code, stdout, stderr } = await box.runProgram("bash", ["-e", "-c", `${setting}\n${script}`]);
    assert.equal(code, 0, stdout + stderr);
    assert.deepEqual(stdout.match(/^PASSED .*/gm), ["PASSED tests/test_cart.py::test_total"]);
  }
  // Neither its commit nor that one's parent is on the server, so the default branch stands in.
  box.git(["commit", "--allow-empty", "-m", "Far ahead"]);
  const far = path.join(box.root, "far");
  box.git(["clone", "--depth=1", `file://${box.project}`, far]);
  box.git(["-C", far, "remote", "set-url", "origin", origin.url]);
  assert.deepEqual(await affected(box, "-C", far, "--base", "origin/main"), ["tests/test_cart.py"]);

  const [, call] = /```sh\n(.*?)```/s.exec(jobs) ?? [];
  const direct = call.replace("codelore.example.com:443", `-plaintext ${server.grpcAddress}`);
  const { stdout, stderr } = await box.runProgram("bash", ["-c", `BASE=${forkPoint} HEAD=main\n${direct}`]);
  assert.notEqual(stdout, "", stderr);
  assert.deepEqual(pathsOf((JSON.parse(stdout) as { selection: Selection }).selection), ["tests/test_mail.py"]);
  await box.assertFails(["affected", "--base", "nowhere"], 1, /unknown revision "nowhere"/);
});

test("the server and its token come from flags, variables or the user's config, and never from a repository", async (t) => {
  const box = developer(t, server, reader, origin);
  delete box.env.CODELORE_SERVER;
  delete box.env.CODELORE_TOKEN;
  const table = `[server]\nurl = "${server.url}/"\ntoken_file = "~/token"\n`;
  box.write({ token: Buffer.from(`\ufeff${reader}\r\n`, "utf16le") }, box.root);
  box.write({ ".codelore.toml": table });
  assert.match(await box.ask("status", "--no-daemon"), /data folder/);
  await box.assertFails(["status", "--server", server.url], 1, /needs a token/);
  await box.ask("status", "--server", `grpc://${server.grpcAddress}`, "--token-file", path.join(box.root, "token"));
  box.write({ ".config/codelore/config.toml": table }, box.root);
  assert.match(await box.ask("status"), /^acme\/shop/);
  await box.assertFails(["status", "--server", `grpc://${server.grpcAddress}`], 1, /needs a token/);
  await box.assertFails(["status", "--server", `http://${server.grpcAddress}`], 1, /gRPC port.*grpc:\/\//);
  box.write({ token: "one-that-has-expired" }, box.root);
  const agent = await Agent.start(box);
  await agent.assertRefused("relations", { symbol: "total" }, /token/);
  box.write({ token: reader }, box.root);
  assert.match(await agent.callers("total"), /pay/);
  // Both are refused before any connection is made.
  await box.assertFails(["status", "--server", "http://codelore.invalid"], 1, /unencrypted/);
  await box.assertFails(["status", "--server", "https://me:secret@codelore.invalid"], 2, /no user, token or query\n$/);
  await box.assertFails(["status", "--server", server.origin.url], 1, /not the address of a Codelore server/);
});
