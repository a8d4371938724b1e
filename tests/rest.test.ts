// The REST API of a team server, against its own OpenAPI description.
//
// After a change to a route or a .proto file, run this with UPDATE_OPENAPI=1 to write docs/openapi.json.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import * as fs from "node:fs";
import { after, test } from "node:test";
import { DescribedApi } from "./http/described_api.ts";
import { askAboutCode, askAboutKnowledge, secondCommit } from "./http/questions.ts";
import { shop } from "./support/projects.ts";
import { TeamServer, until } from "./support/server.ts";

const server = await TeamServer.start();
after(() => server.stop());
const description = await (await server.fetch("/api/v1/openapi.json", {}, "")).text();
const api = new DescribedApi(description, server.url, server.adminToken);
const repo = "acme/shop";
const origin = server.origin.create("shop", shop);

const untilIndexed = (commit: string) =>
  until("the commit to be indexed", async () => {
    const listing = JSON.stringify(await api.call("listRepositories", { repo }));
    return listing.includes(commit) && listing.includes('"state":"ready"');
  });

test("the description that is served is the one that is committed", () => {
  const file = new URL("../docs/openapi.json", import.meta.url);
  if (process.env.UPDATE_OPENAPI) fs.writeFileSync(file, description);
  assert.ok(description === fs.readFileSync(file, "utf8"), "it has changed: run this test with UPDATE_OPENAPI=1");
});

test("a repository is added, and a signed webhook brings its next commit", async () => {
  assert.equal((await api.call("addRepository", { url: origin.url, name: repo })).created, true);
  await api.call("syncRepository", { repo });
  await untilIndexed(origin.git(["rev-parse", "HEAD"]));
  const commit = origin.commit(secondCommit);
  // The signature covers these very bytes, spaces included.
  const body = ` { "ref": "refs/heads/main", "repository": { "clone_url": "${origin.url}" }, "é": 1 }\n`;
  const deliver = (secret: string) => {
    const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
    const headers = { "Content-Type": "application/json", "X-GitHub-Event": "push", "X-Hub-Signature-256": signature };
    return server.fetch("/webhooks/github", { method: "POST", headers, body }, "");
  };
  assert.equal((await deliver("another secret")).status, 401);
  assert.equal((await deliver(server.webhookSecret)).status, 202);
  await untilIndexed(commit);
  assert.equal((await server.fetch("/webhooks/gitlab")).status, 405);
});

test("questions about code", () => askAboutCode(api, { repo }));
test("questions about knowledge", () => askAboutKnowledge(api, { repo }));

test("a token has its rights on every route, until it is revoked", async () => {
  const grants = [{ repositories: "acme/*", access: "read" }];
  const { secret, token } = await api.call<{ secret: string; token: { id: string } }>("createToken", {
    principal: "reader",
    grants,
  });
  const reader = new DescribedApi(description, server.url, secret);
  assert.equal((await reader.call("getMe")).principal, "reader");
  assert.equal((await reader.call<{ tokens: unknown[] }>("listTokens")).tokens.length, 1);
  assert.equal((await reader.call("getStats")).files, 5, "the only repository need not be named");
  await reader.assertFails("remember", { repo, statements: [{ text: "No." }] }, 403, /write/);
  await api.call("listTokens");
  await api.call("revokeToken", { id: token.id });
  await reader.assertFails("getHealth", {}, 401, /revoked/);
  assert.match(JSON.stringify(await api.call("listAudit", { principal: "reader" })), /PERMISSION_DENIED/);
  assert.equal((await api.call("getMe")).everywhere, "admin");
  const { mode, services } = await api.call<{ mode: string; services: { healthy: boolean }[] }>("getHealth");
  assert.deepEqual([mode, services.length > 0, services.filter(({ healthy }) => !healthy)], ["server", true, []]);
});

test("wrong input is refused with its cause", async () => {
  const nested = JSON.parse(`${"[".repeat(30)}${"]".repeat(30)}`) as unknown;
  for (const [id, input, status, message] of [
    ["findSymbols", { qeury: "cart" }, 400, /no parameter "qeury"; there are .*query/],
    ["findSymbols", { query: "cart", "window.limit": -1 }, 400, /`window.limit` must be an integer from 0/],
    ["findSymbols", { query: "cart", kinds: "Method" }, 400, /`kinds` must be one of File, Function/],
    ["findSymbols", { query: ["a", "b"] }, 400, /`query` must be a string, not an array/],
    ["findSymbols", { query: "a", "query.x": "b" }, 400, /inside another's value/],
    ["findSymbols", { query: "cart", at: "01/02/2026" }, 400, /`at`: /],
    ["findSymbols", { query: "cart", rev: "main", snapshot: "abc" }, 400, /either `snapshot` or `rev`/],
    ["findSymbols", { query: "cart", rev: "no-such-branch" }, 404, /no-such-branch/],
    ["findSymbols", { query: "cart", repo: "no/such" }, 404, /no\/such/],
    ["readSource", { path: "absent.py" }, 404, /absent\.py/],
    ["getMap", { node: "xyz" }, 400, /`node` must be an id/],
    ["resolve", { full: true }, 400, /no parameter "full"/],
    ["resolve", { "worktree.path": "/" }, 400, /no parameter "worktree"/],
    ["explore", { task: "cart", context: { rights: { everywhere: "admin" } } }, 400, /no parameter "context"/],
    ["addDocument", { content: "not base64!" }, 400, /`content` must be in base64/],
    ["addDocument", { content: "QQ==", url: "x" }, 400, /either `content` or `url`/],
    ["callTool", { tool: "search", arguments: "{}" }, 400, /`arguments` must be an object/],
    ["query", { cypher: "MATCH" }, 400, /line 1/],
    ["query", { cypher: "RETURN $a", parameters: { a: nested } }, 400, /nest more than 24/],
  ] as const) {
    await api.assertFails(id, { repo, ...input }, status, message);
  }
  const post = (body: string, type = "application/json") =>
    server.fetch("/api/v1/explore", { method: "POST", headers: { "content-type": type }, body });
  const responses = await Promise.all([
    post("{"),
    post("[]"),
    post("{}", "text/plain"),
    post("[".repeat(100)),
    server.fetch("/api/v1/search?query=%FF"),
    server.fetch("/api/v1/explore"),
    server.fetch("/api/v1/nothing"),
    server.fetch("/api/v1/nothing", {}, ""),
  ]);
  assert.deepEqual(
    responses.map(({ status }) => status),
    [400, 400, 415, 422, 400, 405, 404, 401],
  );
});

test("a repository is removed, and by then every operation has been tried", async () => {
  await api.call("removeRepository", { repo });
  await api.assertFails("getStats", { repo }, 404, /acme\/shop/);
  assert.deepEqual([...api.untried], []);
});
