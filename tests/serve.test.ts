// `codelore serve` in one process: its flags, ports, log and metrics.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, test } from "node:test";
import { shop } from "./support/projects.ts";
import { TeamServer, until } from "./support/server.ts";

const server = await TeamServer.start({ env: { CODELORE_ADMIN_TOKEN: "" } });
after(() => server.stop());
const serving = server.process.mcp;
const tokenFile = path.join(server.dataFolder("mcp"), "admin-token");
const token = fs.readFileSync(tokenFile, "utf8").trim();
const onItsMachine = { CODELORE_DATA_DIR: server.dataFolder("mcp") };

function fileWith(text: string): string {
  const file = path.join(fs.mkdtempSync(path.join(server.root, "file-")), "file");
  fs.writeFileSync(file, text);
  return file;
}

test("by default it listens on loopback, opens no inner port, and makes a private admin token", async () => {
  assert.equal(serving.addresses.inner, "");
  for (const port of ["http", "grpc", "status"] as const) assert.match(serving.addresses[port] ?? "", /^127\.0\.0\.1:/);
  assert.equal(fs.statSync(tokenFile).mode & 0o077, 0);
  assert.equal((await server.callTool("codebase", { action: "ping" }, "")).status, 401);
  await server.askTool("codebase", { action: "ping" }, token);
  assert.ok(!JSON.stringify(serving.log).includes(token));
  const statuses = await Promise.all(["/healthz", "/readyz", "/mcp"].map((route) => serving.status(route)));
  assert.deepEqual(statuses.map(({ status }) => status), [200, 200, 404]);
});

test("commands on its data folder need no address and no token", async () => {
  const added = await server.run(["repo", "add", server.origin.create("shop", shop).url, "--name", "shop", "--wait"], onItsMachine);
  assert.equal(added.code, 0, added.stderr);
  const made = await server.run(["token", "create", "reader", "--grant", "shop:read"], onItsMachine);
  assert.match(await server.askTool("search", { action: "find", query: "Cart", repo: "shop" }, made.stdout.trim()), /cart\.py/);
  assert.match((await server.run(["stop"], onItsMachine)).stdout, /no background process/);
});

test("usage counts every call of a burst", async () => {
  const source = { action: "source", path: "shop/cart.py", repo: "shop" };
  const counted = async () => {
    const { stdout } = await server.run(["usage", "--repo", "shop", "--json"], server.variables(token));
    return Number((JSON.parse(stdout) as { total: { calls: number } }).total.calls);
  };
  const before = await counted();
  await Promise.all(Array.from({ length: 120 }, () => server.askTool("codebase", source, token)));
  await until("the counts", async () => (await counted()) === before + 120, 30);
});

test("the docs list every flag, and only metrics that exist", async () => {
  const docs = fs.readFileSync("docs/server.md", "utf8");
  const flags = (await server.run(["serve", "--help"])).stdout.match(/(?<=^ +)--[a-z0-9-]+/gm) ?? [];
  assert.ok(flags.length > 40);
  assert.deepEqual(flags.filter((flag) => !docs.includes(`\`${flag}\``)), []);

  await server.run(["backup", "copy"], onItsMachine);
  await server.run(["repo", "list"], server.variables("no-token-of-this-server"));
  await server.fetch("/webhooks/github", { method: "POST", body: "{}" });
  const scrape = await serving.metrics();
  const names = docs.slice(docs.indexOf("## Metrics")).match(/(?<=`)(codelore|process)_\w+(?=`)/g) ?? [];
  assert.ok(names.length > 30);
  assert.deepEqual(names.filter((name) => !scrape.includes(`# TYPE ${name} `)), []);
  assert.ok(Number(await serving.metric("codelore_tool_tokens_total", { tool: "search" })) > 0);
  assert.ok(Number(await serving.metric("codelore_rocksdb_disk_bytes", { database: "catalog" })) > 0);
  assert.equal(await serving.metric("codelore_gateway_calls_total", { method: "codelore.v1.BackupService/ReadBackup", code: "OK" }), 1);
});

test("wrong and unsafe settings are refused, with the flag's name", async () => {
  const secret = ["--inner-secret-file", fileWith("a secret that is long enough\r\n")];
  const free = ["--http-address", "0", "--grpc-address", "0", "--status-address", "0"];
  const cases: [string[], number, RegExp][] = [
    [["--auth", "none", "--listen", "0.0.0.0"], 2, /--auth .* only on loopback, and 0\.0\.0\.0 is not/],
    [["--auth", "none", "--grpc-address", "[::]:0"], 2, /only on loopback, and :: is not/],
    [["--service", "knowledge"], 2, /--inner-secret-file .* or --inner-tls-cert is needed/],
    [["--service", "knowledge", "--inner-secret-file", fileWith("short")], 2, /at least 16/],
    [["--service", "knowledge", "--inner-secret-file", fileWith(" \n")], 1, /it is empty/],
    [["--service", "knowledge", "--inner-secret-file", "nowhere"], 1, /nowhere: No such file/],
    [["--service", "graph", ...secret], 2, /--knowledge-address \(CODELORE_KNOWLEDGE_ADDRESS\) must be/],
    [["--service", "search"], 2, /one of all, ingest, graph, knowledge, mcp/],
    [["--http-address", "70000"], 2, /PORT or HOST:PORT/],
    [["--drain-timeout", "30"], 2, /with its unit/],
    [["--max-calls", "0"], 2, /from 1 to/],
    [["--public-url", "example.com"], 2, /must be a URL/],
    [["--tls-cert", "cert.pem"], 2, /--tls-key .* is needed/],
    [["--tls-cert", fileWith("text"), "--tls-key", "key.pem"], 1, /holds no certificate/],
    [["--grpc-address", server.grpcAddress], 1, /cannot listen on 127\.0\.0\.1:/],
    [["--http-address", serving.addresses.http ?? ""], 1, /cannot listen/],
  ];
  for (const [flags, code, message] of cases) {
    const outcome = await server.run(["serve", ...free, ...flags], {});
    assert.match(outcome.stderr, message);
    assert.equal(outcome.code, code, flags.join(" "));
  }
  assert.match((await server.run(["serve", ...free], onItsMachine)).stderr, /is in use by another server/);
  assert.match((await server.run(["serve", ...free], { CODELORE_LOG_LEVEL: "loud" })).stderr, /CODELORE_LOG_LEVEL/);
});

test("it takes a chosen data folder over from the background process, and refuses newer data", async (t) => {
  const other = await TeamServer.prepare();
  t.after(() => other.stop());
  const folder = other.dataFolder("mcp");
  assert.match((await other.run(["repo", "list"], { CODELORE_DATA_DIR: folder })).stderr, /manages a team server/);
  other.process.mcp.wrapper = ["nohup"];
  await other.start();
  process.kill(other.process.mcp.pid, "SIGHUP");
  await other.ask("repo", "list");
  assert.equal(await other.process.mcp.stop(), 0);
  fs.writeFileSync(path.join(folder, "knowledge", "FORMAT"), "99\n");
  await assert.rejects(other.start(), /ended with 1: .*a newer Codelore/);
});

test("each line of the log is JSON, whatever callers send, and SIGTERM ends it cleanly", async () => {
  const odd = 'a"b\\\n{"level":"forged"}\u0000';
  await server.callTool(odd, {}, token, { "x-request-id": 'not "plain"' });
  assert.equal(await serving.stop(), 0);
  assert.deepEqual(serving.log.filter((line) => !/^\d{4}-.*Z$/.test(String(line.time)) || line.level === "forged"), []);
  assert.deepEqual(serving.log.filter((line) => "method" in line && !/^[\w.-]+$/.test(String(line.request_id))), []);
  assert.equal(serving.log.at(-1)?.message, "stopped");
});
