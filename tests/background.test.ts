// The background process: its start, its end, and what callers notice of either.
import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import * as http2 from "node:http2";
import * as net from "node:net";
import * as path from "node:path";
import { test } from "node:test";
import { Agent } from "./support/agent.ts";
import { manyCallers, shop } from "./support/projects.ts";
import { binary, isRunning, Sandbox, untilEnded } from "./support/sandbox.ts";

/** Calls a gRPC method with a message that has one string field, and gives the reply's bytes. */
async function grpc(socket: string, method: string, field: number, value: string): Promise<string> {
  const session = http2.connect("http://localhost", { createConnection: () => net.connect(socket) });
  const stream = session.request({
    ":method": "POST",
    ":path": method,
    "content-type": "application/grpc",
    te: "trailers",
  });
  stream.end(Buffer.from([0, 0, 0, 0, value.length + 2, (field << 3) | 2, value.length, ...Buffer.from(value)]));
  const reply = Buffer.concat(await stream.toArray());
  session.close();
  await once(session, "close");
  return reply.subarray(5).toString("latin1");
}

test("eight commands at once start one process, and stop waits for its end", async (t) => {
  const box = new Sandbox(t, shop);
  const statuses = await Promise.all(Array.from({ length: 8 }, () => box.status()));
  const [{ pid, socket }] = statuses;
  assert.ok(statuses.every((status) => status.pid === pid));
  assert.equal(fs.statSync(socket).mode & 0o077, 0);
  assert.match(await box.ask("stop"), /stopped/);
  assert.ok(!isRunning(pid) && !fs.existsSync(socket));
});

test("the socket serves health and reflection, and a loopback port serves metrics", async (t) => {
  const box = new Sandbox(t, shop);
  box.env.CODELORE_METRICS_PORT = "0";
  const { socket, metricsPort } = await box.status();
  const listed = await grpc(socket, "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo", 7, "*");
  for (const name of ["Mcp", "Ingest", "Graph", "History", "Snapshot"]) {
    const service = `codelore.v1.${name}Service`;
    assert.ok(listed.includes(service), service);
    const serving = "\x08\x01";
    assert.equal(await grpc(socket, "/grpc.health.v1.Health/Check", 1, service), serving);
  }
  const metrics = await (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text();
  assert.match(metrics, /^codelore_rpc_seconds_count\{method="codelore.v1.IngestService\/Resolve"\} 1$/m);
});

test("an agent goes on after stop and after kill -9", async (t) => {
  const box = new Sandbox(t, shop);
  const agent = await Agent.start(box);
  const answer = await agent.callers("checkout");
  await box.ask("stop");
  assert.equal(await agent.callers("checkout"), answer);
  process.kill((await box.status()).pid, "SIGKILL");
  assert.equal(await agent.callers("checkout"), answer);
});

test("kill -9 during indexing harms neither that command nor the next", async (t) => {
  const box = new Sandbox(t, shop);
  const { pid } = await box.status();
  box.write(manyCallers(300, 40));
  const indexing = box.ask("index", "--full");
  // The first stored object shows that indexing has begun, and is far from its end.
  const writes = async () => /PutObjects"\} (\d+)/.exec(await box.ask("status", "--metrics"))?.[1];
  let ended = false;
  void indexing.finally(() => (ended = true));
  for (const before = await writes(); !ended && (await writes()) === before; );
  process.kill(pid, "SIGKILL");
  await indexing;
  const survivor = await box.ask("export");
  await box.ask("stop");
  box.env.CODELORE_DATA_DIR = path.join(box.root, "fresh");
  assert.ok(survivor === (await box.ask("export")), "the graph differs from a fresh one");
});

test("a newer binary replaces the process, and an older one does not", async (t) => {
  const box = new Sandbox(t, shop);
  const agent = await Agent.start(box);
  const answer = await agent.callers("checkout");
  const old = await box.status();
  const newer = path.join(box.root, "codelore");
  fs.copyFileSync(binary, newer);
  const later = new Date(fs.statSync(binary).mtimeMs + 1000);
  fs.utimesSync(newer, later, later);

  const { pid } = JSON.parse((await box.runProgram(newer, ["status", "--json"])).stdout);
  assert.ok(!isRunning(old.pid));
  assert.equal(await agent.callers("checkout"), answer);
  assert.equal((await box.status()).pid, pid);
});

test("the process leaves when idle, and when its folder is deleted", async (t) => {
  const box = new Sandbox(t, shop);
  const first = await box.status();
  fs.rmSync(box.env.CODELORE_DATA_DIR, { recursive: true, maxRetries: 3 });
  await untilEnded(first.pid);
  box.env.CODELORE_IDLE_SECONDS = "1";
  const second = await box.status();
  assert.equal(second.files, 4);
  await untilEnded(second.pid);
});

test("a data folder works when moved to a long path, or copied while in use", async (t) => {
  const box = new Sandbox(t, shop);
  await box.ask("mark", "kept");
  const moved = path.join(box.root, "a long name, with spaces & signs? ".repeat(6));
  fs.renameSync(box.env.CODELORE_DATA_DIR, moved);
  box.env.CODELORE_DATA_DIR = moved;
  assert.match(await box.ask("diff", "kept"), /no differences/);
  const original = await box.status();

  box.env.CODELORE_DATA_DIR = path.join(box.root, "copy");
  fs.cpSync(moved, box.env.CODELORE_DATA_DIR, { recursive: true });
  assert.match(await box.ask("diff", "kept"), /no differences/);
  assert.notEqual((await box.status()).pid, original.pid);
  process.kill(original.pid, "SIGTERM");
  await untilEnded(original.pid);
});

test("--no-daemon leaves nothing behind, and shares the folder with all others", async (t) => {
  const box = new Sandbox(t, shop);
  const statuses = await Promise.all(Array.from({ length: 6 }, () => box.status("--no-daemon")));
  assert.ok(statuses.every(({ files, background, pid }) => files === 4 && !background && !isRunning(pid)));

  const agent = await Agent.start(box, "handshake", ["--no-daemon"]);
  await agent.ask("codebase", { action: "mark", name: "shared" });
  assert.match(await box.ask("diff", "shared"), /no differences/);
  await agent.client.close();

  const { pid } = await box.status();
  assert.equal((await box.status("--no-daemon")).pid, pid);
});

test("data in a newer format is refused and left alone", async (t) => {
  const box = new Sandbox(t, shop);
  await box.ask("mark", "kept", "--no-daemon");
  const stamp = path.join(box.env.CODELORE_DATA_DIR, "store/FORMAT");
  const format = fs.readFileSync(stamp, "utf8");
  fs.writeFileSync(stamp, format.replace(/\d+/, "999"));
  await box.assertFails(["index"], 1, /a newer Codelore/);
  fs.writeFileSync(stamp, format);
  assert.match(await box.ask("diff", "kept"), /no differences/);
});

test("a process that cannot start says why", async (t) => {
  const box = new Sandbox(t, shop);
  box.write({ "data/store": "a file where the database belongs" }, box.root);
  await box.assertFails(["index"], 1, /cannot start the background process: .*store/);
  await box.assertFails(["index", "--no-daemon"], 1, /store/);
  box.env.CODELORE_IDLE_SECONDS = "soon";
  await box.assertFails(["index"], 1, /CODELORE_IDLE_SECONDS must be a number/);
});
