// Tokens and the audit log, as an operator and a caller meet them, and what a caller cannot make a server do.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as http from "node:http";
import type { AddressInfo } from "node:net";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { GrpcClient } from "./access/grpc.ts";
import { base64, bearer, Door, only } from "./access/world.ts";
import { until } from "./support/server.ts";

interface Entry {
  principal: string;
  credential: string;
  repositoryName: string;
  action: string;
  subject: string;
  outcome: string;
}

let door: Door;
const context = { repository: "acme/api" };

before(async () => {
  door = await Door.open();
  await Promise.all(
    ["acme/api", "docs"].map((name) => door.server.addRepository(name, { "a.py": "def run(): pass\n" })),
  );
});
after(() => door.close());

const create = async (...args: string[]) => (await door.server.ask("token", "create", ...args)).trim();
const idOf = (secret: string) => secret.split("_")[1];
const runAs = (token: string, ...args: string[]) => door.server.run(args, door.server.variables(token));
const audit = async (...args: string[]) =>
  (await door.server.json<{ entries: Entry[] }>("token", "audit", ...args)).entries;

test("a token's grants match names, those of later repositories too", async () => {
  const token = await create("developer", "--grant", "acme/*:write", "docs:read", "--description", "a laptop");
  await door.server.addRepository("acme/web", { "b.py": "" });
  const { stdout } = await runAs(token, "token", "whoami");
  assert.equal(stdout, "developer\nrepository  access\nacme/api    write\nacme/web    write\ndocs        read\n");
  const line = new RegExp(`^${idOf(token)} +developer +expires 20\\S+ +acme/\\*:write docs:read +a laptop$`, "m");
  assert.match(await door.server.ask("token", "list"), line);
});

test("grpcurl can list the services and ask for their health without a token, and call them with one", async () => {
  const grpcurl = async (...args: string[]) => (await promisify(execFile)("grpcurl", ["-plaintext", ...args])).stdout;
  const address = door.server.grpcAddress;
  assert.doesNotMatch(await grpcurl(address, "list"), /CatalogService/);
  const service = '{"service": "codelore.v1.CiService"}';
  assert.match(await grpcurl("-d", service, address, "grpc.health.v1.Health/Check"), /"SERVING"/);
  const header = `authorization: Bearer ${door.server.adminToken}`;
  assert.match(await grpcurl("-H", header, address, "codelore.v1.AccessService/WhoAmI"), /"principal": "admin"/);
});

test("the end of a name will do, except to destroy, and a hidden namesake changes nothing", async () => {
  await door.server.addRepository("api", { "c.py": "" });
  const token = await create("owner-of-acme", "--grant", "acme/*:admin");
  const short = { context: { repository: "api" } };
  const listed = only<{ repositories: { name: string }[] }>(
    await door.call("RepositoryService.ListRepositories", short, token),
  );
  assert.equal(listed.repositories[0].name, "acme/api");
  assert.match(await door.server.askTool("search", { action: "find", query: "run", repo: "api" }, token), /a\.py:1/);
  assert.equal((await door.call("RepositoryService.RemoveRepository", short, token)).code, "NOT_FOUND");
});

test("a token ends when it is revoked or expires, and only its holder or an admin can see or revoke it", async () => {
  const [brief, own, other] = await Promise.all([
    create("brief", "--grant", "read", "--expires", "1s"),
    create("holder", "--grant", "read"),
    create("neighbour", "--grant", "acme/api:admin"),
  ]);
  assert.doesNotMatch((await runAs(other, "token", "list")).stdout, /holder/);
  assert.match((await runAs(other, "token", "revoke", idOf(own))).stderr, /no such token/);
  assert.match((await runAs(other, "token", "create", "holder", "--grant", "acme/api:read")).stderr, /needs admin/);

  assert.equal((await runAs(own, "token", "revoke", own)).stdout, `revoked token ${idOf(own)} of holder\n`);
  const refusal = await door.call("AccessService.WhoAmI", {}, own);
  assert.deepEqual([refusal.code, refusal.error], ["UNAUTHENTICATED", "the token has been revoked"]);
  await until(
    "the expiry",
    async () => (await door.call("AccessService.WhoAmI", {}, brief)).error === "the token has expired",
  );
  assert.doesNotMatch(await door.server.ask("token", "list"), /holder|brief/);
  assert.match(await door.server.ask("token", "list", "--all"), /holder +revoked/);

  for (const guess of [
    other.slice(0, -1) + (other.endsWith("0") ? "1" : "0"),
    idOf(other),
    "a.b.c",
    "x".repeat(3000),
  ]) {
    assert.equal((await door.call("AccessService.WhoAmI", {}, guess)).error, "the token is not valid here");
  }
});

test("wrong usage names its cause, and makes no token", async () => {
  const before = await door.server.ask("token", "list", "--all");
  const cases: [string[], RegExp][] = [
    [["create", "x"], /--grant/],
    [["create", "x", "--grant", "docs"], /a grant is REPOSITORY:read/],
    [["create", "x", "--grant", "docs:read,acme/api:read"], /one repository/],
    [["create", "x", "--grant", "read", "--expires", "soon"], /--expires takes/],
    [["create", "x", "--grant", "read", "--repo", "docs"], /--repo is for token audit/],
    [["create", "two words", "--grant", "read"], /no white space/],
    [["create", "owner", "--grant", "read"], /server itself/],
  ];
  for (const [args, message] of cases) {
    const { code, stderr } = await door.server.run(["token", ...args]);
    assert.match(stderr, message);
    assert.equal(code, 2);
  }
  assert.equal(await door.server.ask("token", "list", "--all"), before);
});

test("the audit log has each write and refusal, but not what was written", async () => {
  const token = await create("scribe", "--grant", "acme/api:write", "docs:read");
  await door.server.askTool(
    "knowledge",
    { action: "store", text: "The code word is marzipan.", repo: "acme/api" },
    token,
  );
  await door.server.askTool("knowledge", { action: "recall", text: "code word", repo: "acme/api" }, token);
  await door.server.callTool("codebase", { action: "mark", name: "one\nline", repo: "docs" }, token);
  const entries = await audit("scribe");
  assert.deepEqual(
    entries.map((entry) => [entry.credential, entry.repositoryName, entry.action, entry.outcome === "OK"]),
    [
      [idOf(token), "docs", "codebase mark", false],
      [idOf(token), "acme/api", "knowledge store", true],
    ],
  );
  assert.equal((await door.server.ask("token", "audit", "scribe")).trim().split("\n").length, 3);
  assert.doesNotMatch(JSON.stringify(await audit()), /marzipan/);
  assert.equal((await audit()).find((entry) => entry.action.endsWith("CreateToken"))?.subject, `scribe ${idOf(token)}`);
  assert.ok((await audit("--repo", "docs")).every((entry) => entry.repositoryName === "docs"));

  type Page = { entries: Entry[]; cursor?: string };
  const first = only<Page>(await door.call("AccessService.ListAuditEntries", { principal: "scribe", limit: 1 }));
  const second = only<Page>(
    await door.call("AccessService.ListAuditEntries", { principal: "scribe", cursor: first.cursor! }),
  );
  assert.deepEqual([second.entries.map((entry) => entry.action), second.cursor], [["knowledge store"], undefined]);
});

test("a reader's made-up notes are linked, but make the server keep nothing", async () => {
  const docs = { context: { repository: "docs" } };
  const { snapshot } = only<{ snapshot: string }>(await door.call("IngestService.Resolve", docs));
  const keptAfterLinking = async (grant: string) => {
    const request = { ...docs, snapshot, items: [{ mentions: ["run"], provenance: { snapshot } }] };
    const linked = await door.call("NotesService.LinkNotes", request, await create("linker", "--grant", grant));
    assert.match(JSON.stringify(only(linked)), /a\.py/);
    const refs = await door.call("SnapshotService.ListRefs", { ...docs, prefix: "notes/" });
    return only<{ states?: object[] }>(refs).states?.length ?? 0;
  };
  assert.equal(await keptAfterLinking("docs:read"), 0);
  assert.equal(await keptAfterLinking("docs:write"), 1);
});

test("every message of a stream is checked, and an upload that is cut off leaves nothing", async () => {
  const token = await create("importer", "--grant", "acme/*:write");
  const method = "HistoryService.Import";
  const later = (repository: string) =>
    door.call(method, [{ context, mark: "cut" }, { context: { repository } }], token);
  assert.equal((await later("docs")).code, "NOT_FOUND");
  assert.equal((await later("acme/web")).error, "a call is about one repository");

  const call = door.grpc.open(method, bearer(token));
  call.send(door.grpc.encode(method, { context, mark: "cut" }));
  await until("the entry", async () => (await audit("importer"))[0].outcome === "");
  call.cancel();
  await until("the outcome", async () => (await audit("importer"))[0].outcome === "CANCELLED");
  assert.equal((await door.call("SnapshotService.ReadRef", { context, ref: "marks/cut" })).code, "NOT_FOUND");
});

test("not even an admin can make the server read its own files, or fetch what is not allowed", async (t) => {
  const folder = path.join(door.server.root, "private");
  const file = path.join(folder, "notes.md");
  fs.mkdirSync(folder);
  fs.writeFileSync(file, "The vault holds quinces.\n");
  fs.writeFileSync(path.join(folder, "vault.py"), "def quinces(): pass\n");
  let fetched = 0;
  const site = http.createServer((_, response) => (fetched++, response.end("quinces"))).listen(0, "127.0.0.1");
  t.after(() => site.close());
  await once(site, "listening");
  const url = `http://127.0.0.1:${(site.address() as AddressInfo).port}/notes.md`;

  const worktree = { path: folder };
  const calls = {
    "IngestService.Resolve": { worktree },
    "IngestService.ListHistory": { until: { worktree } },
    "IngestService.Backfill": { worktree },
    "CiService.AffectedTests": { worktree, files: ["vault.py"] },
    "McpService.CallTool": { worktree, tool: "codebase", arguments: base64('{"action": "status"}') },
  };
  for (const [method, request] of Object.entries(calls)) {
    assert.equal((await door.call(method, request)).error, "a server takes a repository's name, and no path", method);
  }
  for (const address of [url, `file://${file}`]) {
    assert.notEqual((await door.call("KnowledgeService.AddDocument", { context, url: address })).code, "OK");
    assert.notEqual((await door.call("RepositoryService.AddRepository", { url: address })).code, "OK");
  }

  const repo = context.repository;
  const tools: [string, object][] = [
    ["search", { action: "text", query: "pass", repo: folder }],
    ["codebase", { action: "source", path: file, repo }],
    ["codebase", { action: "source", path: "../".repeat(12) + file, repo }],
    ["codebase", { action: "configure", projectAction: "add", projects: [folder] }],
    ["knowledge", { action: "add", input: file, inputType: "file", repo }],
    ["knowledge", { action: "add", input: url, repo }],
  ];
  for (const [tool, args] of tools) assert.ok((await door.server.callTool(tool, args)).isError, JSON.stringify(args));
  await door.server.callTool("knowledge", { action: "add", input: file, repo });
  assert.doesNotMatch(JSON.stringify(await door.call("KnowledgeService.ListKnowledge", { context })), /quinces/);
  assert.equal(fetched, 0);
});

test("tokens and the log outlast a crash, and no secret is on the disk or in the log", async () => {
  const [kept, revoked] = [await create("kept", "--grant", "read"), await create("gone", "--grant", "read")];
  await door.server.ask("token", "revoke", idOf(revoked));
  const entries = await audit();
  await door.server.process.mcp.stop("SIGKILL");
  const data = door.server.dataFolder("graph");
  const files = fs.readdirSync(data, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map((entry) => fs.readFileSync(path.join(entry.parentPath, entry.name), "latin1")).join();
  assert.ok(stored.includes(idOf(kept)));
  for (const secret of [kept.split("_")[2], door.server.adminToken]) {
    assert.ok(!(stored + JSON.stringify(door.server.process.mcp.log)).includes(secret));
  }

  // Without an admin token of the operator's, the server makes one.
  delete door.server.process.mcp.env.CODELORE_ADMIN_TOKEN;
  await door.server.start();
  const tokenFile = path.join(data, "admin-token");
  assert.equal(fs.statSync(tokenFile).mode & 0o777, 0o600);
  const grpc = await GrpcClient.connect(door.server.grpcAddress);
  const tokens = [kept, revoked, door.server.adminToken, fs.readFileSync(tokenFile, "utf8").trim()];
  const replies = await Promise.all(tokens.map((token) => grpc.call("AccessService.WhoAmI", {}, bearer(token))));
  grpc.close();
  assert.deepEqual(
    replies.map((reply) => reply.code),
    ["OK", "UNAUTHENTICATED", "UNAUTHENTICATED", "OK"],
  );
  // On the server's machine the data folder is credential enough.
  const local = await door.server.run(["token", "audit", "--json"], { CODELORE_DATA_DIR: data });
  assert.deepEqual(JSON.parse(local.stdout), { entries });
});
