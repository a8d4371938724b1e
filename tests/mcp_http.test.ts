// MCP over Streamable HTTP on a team server: the official clients, the conformance suite, and raw messages.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import * as fs from "node:fs";
import * as http from "node:http";
import * as path from "node:path";
import { text } from "node:stream/consumers";
import { after, test, type TestContext } from "node:test";
import { Client as StatelessClient, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { extractWWWAuthenticateParams } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client as HandshakeClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as HandshakeTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { listen, send, SlowPages } from "./http/support.ts";
import { shop } from "./support/projects.ts";
import { TeamServer, until } from "./support/server.ts";

const pages = await SlowPages.start();
const server = await TeamServer.start({
  env: {
    CODELORE_ALLOWED_DOCUMENT_HOSTS: new URL(pages.url).host,
    CODELORE_ALLOWED_ORIGINS: "https://tools.example.com",
    // It is never asked, since no test here sends one of its tokens.
    CODELORE_OIDC_ISSUER: `${pages.url}/issuer`,
    CODELORE_OIDC_AUDIENCE: "codelore",
  },
});
after(() => (pages.close(), server.stop()));
await server.addRepository("shop", shop);
await server.addRepository("blog", { "blog.py": "def publish():\n    pass\n" });

const endpoint = `${server.url}/mcp?repo=shop`;
const authorization = `Bearer ${server.adminToken}`;
const info = { name: "test", version: "1" };
const callers = { name: "relations", arguments: { symbol: "checkout", direction: "callers" } };

interface CallOptions {
  signal?: AbortSignal;
  onprogress?: (report: { progress: number; message?: string }) => void;
}

async function connect(t: TestContext, era: string, url = endpoint) {
  const options = { requestInit: { headers: { authorization } } };
  const older = new HandshakeClient(info);
  const newer = new StatelessClient(info, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  const client = era === "handshake" ? older : newer;
  t.after(() => client.close());
  if (client === older) await older.connect(new HandshakeTransport(new URL(url), options));
  else await newer.connect(new StreamableHTTPClientTransport(new URL(url), options));
  const call = async (params: Parameters<HandshakeClient["callTool"]>[0], more: CallOptions = {}) =>
    JSON.stringify(await (client === older ? older.callTool(params, undefined, more) : newer.callTool(params, more)));
  return { call, tools: async () => (await client.listTools()).tools.map(({ name }) => name) };
}

function post(message: unknown, more: http.OutgoingHttpHeaders = {}, url = endpoint) {
  const headers = { authorization, "content-type": "application/json", accept: "application/json, text/event-stream" };
  const body = typeof message === "string" ? message : JSON.stringify(message);
  return send(url, { method: "POST", headers: { ...headers, ...more } }, body);
}

const request = (method: string, params: object = {}, id = 1) => ({ jsonrpc: "2.0", id, method, params });
const running = async () => server.process.mcp.metric("codelore_http_requests_running", { server: "front" });

for (const era of ["handshake", "stateless"]) {
  test(`${era}: the URL picks the repository and the tools`, async (t) => {
    const agent = await connect(t, era);
    assert.ok((await agent.tools()).includes("explore"));
    assert.match(await agent.call(callers), /test_checkout/);
    assert.match(await agent.call({ name: "search", arguments: { query: "publish", repo: "blog" } }), /blog\.py:1/);
    const lost = await connect(t, era, `${server.url}/mcp?repo=absent&tools=search_code`);
    assert.deepEqual(await lost.tools(), ["search_code"]);
    assert.match(await lost.call(callers), /absent.*"isError":true/);
  });

  test(`${era}: a long call reports progress, and another is cancelled`, async (t) => {
    const agent = await connect(t, era);
    const reports: number[] = [];
    const answer = agent.call(pages.call(era), { onprogress: ({ progress }) => reports.push(progress) });
    await until("progress", () => reports.length > 0 && pages.waiting.has(era));
    pages.release(era);
    assert.match(await answer, /passage/);
    assert.equal(reports[0], 1);

    for (const onprogress of [undefined, () => {}]) {
      const abort = new AbortController();
      const doomed = agent.call(pages.call("doomed"), { signal: abort.signal, onprogress });
      await until("the call to start", () => pages.waiting.has("doomed"));
      abort.abort();
      await assert.rejects(doomed);
      await until("the work to stop", async () => !pages.waiting.has("doomed") && (await running()) === 0, 20);
    }
    assert.match(await agent.call(callers), /test_checkout/);
  });
}

test("one agent's cancellation leaves another's call of the same id alone", async () => {
  const answer = post(request("tools/call", pages.call("kept")), { "mcp-session-id": "one" });
  const doomed = post(request("tools/call", pages.call("doomed")), { "mcp-session-id": "two" });
  await until("the calls to start", () => pages.waiting.has("kept") && pages.waiting.has("doomed"));
  const cancel = { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 1 } };
  assert.equal((await post(cancel)).status, 202);
  assert.equal((await post(cancel, { "mcp-session-id": "two" })).status, 202);
  assert.equal((await doomed).body, ": cancelled\n\n");
  await until("the download to end", () => !pages.waiting.has("doomed"));
  pages.release("kept");
  assert.match((await answer).body, /passage/);
});

test("each fault has the status and the code that the specification gives it", async () => {
  const meta = (revision = "2026-07-28") => ({
    _meta: { "io.modelcontextprotocol/protocolVersion": revision, "io.modelcontextprotocol/clientCapabilities": {} },
  });
  const mirror = (method: string, more = {}) => ({
    "mcp-protocol-version": "2026-07-28",
    "mcp-method": method,
    ...more,
  });
  const call = request("tools/call", { ...callers, ...meta() });
  const batch = [request("ping"), request("tools/call", callers, 2)];
  for (const [message, headers, status, code] of [
    [request("server/discover", meta()), mirror("server/discover"), 200],
    [call, mirror("tools/call", { "mcp-name": `=?base64?${btoa("relations")}?=` }), 200],
    [call, mirror("tools/call", { "mcp-name": "search" }), 400, -32020],
    [call, mirror("tools/call"), 400, -32020],
    [call, mirror("tools/list", { "mcp-name": "relations" }), 400, -32020],
    [request("tools/list", meta()), { "mcp-method": "tools/list" }, 400, -32020],
    [request("tools/list", meta("2025-11-25")), mirror("tools/list"), 400, -32020],
    [request("tools/list"), mirror("tools/list"), 400, -32602],
    [request("tools/list", meta("2099")), mirror("tools/list", { "mcp-protocol-version": "2099" }), 400, -32022],
    [request("ping", meta()), mirror("ping"), 404, -32601],
    [request("initialize", meta()), mirror("initialize"), 404, -32601],
    [request("prompts/list"), {}, 200, -32601],
    [request("ping"), { "mcp-protocol-version": "2099" }, 400, -32022],
    [request("tools/call", { name: "absent" }), {}, 200, -32602],
    [batch, {}, 200],
    [batch, { "mcp-protocol-version": "2025-06-18" }, 400, -32600],
    [{ jsonrpc: "2.0", method: "notifications/initialized" }, {}, 202],
    [{ jsonrpc: "2.0", id: 1, result: {} }, {}, 202],
    [{ id: 1 }, {}, 400, -32600],
    ["null", {}, 400, -32600],
    ["{", {}, 400, -32700],
    ["", {}, 400, -32700],
    ["[".repeat(100), {}, 413, -32600],
    [request("ping"), { "content-type": "text/plain" }, 415, "INVALID_ARGUMENT"],
    [request("ping"), { origin: "https://example.com" }, 403, "PERMISSION_DENIED"],
  ] as const) {
    const reply = await post(message, headers);
    const { error } = JSON.parse(reply.body || "{}") as { error?: { code: unknown } };
    assert.deepEqual([reply.status, error?.code], [status, code], JSON.stringify([message, headers, reply.body]));
  }
  for (const method of ["GET", "DELETE"]) {
    const { status, headers } = await send(endpoint, { method, headers: { authorization } });
    assert.deepEqual([status, headers.allow], [405, "POST"]);
  }
  assert.match((await post(request("ping"), {}, `${endpoint}&tools=absent`)).body, /absent.*codelens/);
});

test("a client without a token is led to the authorization server", async () => {
  const refusal = await server.fetch("/mcp", { method: "POST" }, "");
  assert.equal(refusal.status, 401);
  const metadata: unknown = await (await fetch(extractWWWAuthenticateParams(refusal).resourceMetadataUrl ?? "")).json();
  assert.partialDeepStrictEqual(metadata, {
    resource: `${server.url}/mcp`,
    authorization_servers: [`${pages.url}/issuer`],
  });
  assert.equal(extractWWWAuthenticateParams(await server.fetch("/mcp", {}, "wrong")).error, "invalid_token");
});

test("a page of an allowed origin may call it", async () => {
  const origin = "https://tools.example.com";
  const leave = await send(endpoint, { method: "OPTIONS", headers: { origin } });
  assert.deepEqual([leave.status, leave.headers["access-control-allow-origin"]], [204, origin]);
  const reply = await post(request("ping"), { origin, "x-request-id": "from-the-page" });
  assert.deepEqual(
    [reply.status, reply.headers["access-control-allow-origin"], reply.headers["x-request-id"]],
    [200, origin, "from-the-page"],
  );
});

test("the conformance suite passes wherever it applies to a server of tools", async (t) => {
  // The suite has no token, and calls tools by fixed names. A proxy adds the one and replaces the others.
  const standIns: Record<string, object> = {
    test_simple_text: callers,
    test_error_handling: { name: "relations", arguments: {} },
    test_tool_with_progress: pages.call("suite"),
  };
  const relay = async (incoming: http.IncomingMessage, outgoing: http.ServerResponse) => {
    const message = JSON.parse((await text(incoming)) || "null") as { params?: { name?: string } } | null;
    if (message?.params?.name) Object.assign(message.params, standIns[message.params.name]);
    const body = message ? JSON.stringify(message) : "";
    const headers = { ...incoming.headers, authorization, "content-length": Buffer.byteLength(body) };
    const onward = http.request(endpoint, { method: incoming.method, headers }, (response) => {
      response.on("data", (chunk: Buffer) => chunk.includes('"progress":3') && pages.release("suite"));
      response.pipe(outgoing.writeHead(response.statusCode ?? 0, response.headers));
    });
    onward.on("error", () => outgoing.destroy()).end(body);
  };
  const proxy = await listen((incoming, outgoing) => void relay(incoming, outgoing));
  t.after(proxy.close);

  const results = path.join(server.root, "conformance");
  const suite = "node_modules/@modelcontextprotocol/conformance/dist/index.js";
  const words = [suite, "server", "--url", `${proxy.url}/mcp`, "--suite", "all", "--output-dir", results];
  await new Promise((resolve) => execFile(process.execPath, words, { maxBuffer: 1 << 26 }, resolve));
  const scenarios = new Map(
    fs.readdirSync(results).map((folder) => {
      const checks = JSON.parse(fs.readFileSync(path.join(results, folder, "checks.json"), "utf8")) as object[];
      return [/^server-(.*)-\d{4}-/.exec(folder)?.[1] ?? folder, JSON.stringify(checks)];
    }),
  );
  const notOffered =
    /^(resources|prompts|logging|completion|elicitation)-|^json-schema-2020-12$|^server-sse-polling$|^tools-call-(image|audio|embedded-resource|mixed-content|with-logging|sampling|elicitation)$/;
  const applying = [...scenarios].filter(([name]) => !notOffered.test(name));
  assert.equal(applying.length, 8, [...scenarios.keys()].join(" "));
  for (const [name, checks] of applying) {
    assert.ok(checks.includes('"status":"SUCCESS"') && !/"status":"(FAILURE|WARNING)"/.test(checks), name + checks);
  }
});

test("a call in progress outlasts the start of a shutdown", async () => {
  const answer = post(request("tools/call", pages.call("last")));
  await until("the call to start", () => pages.waiting.has("last"));
  const ended = server.process.mcp.stop("SIGTERM");
  await until("the port to close", () => post(request("ping")).then(() => false).catch(() => true));
  pages.release("last");
  assert.match((await answer).body, /passage/);
  assert.equal(await ended, 0);
});
