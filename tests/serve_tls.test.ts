// TLS at the front door, and mutual TLS there and between the services.
import assert from "node:assert/strict";
import * as https from "node:https";
import { after, test } from "node:test";
import type { ConnectionOptions } from "node:tls";
import { Authority, type Identity } from "./serve/certificates.ts";
import { INVALID_ARGUMENT, OK, statusOf, UNAUTHENTICATED } from "./serve/grpc.ts";
import { shop } from "./support/projects.ts";
import { TeamServer, until } from "./support/server.ts";

const server = await TeamServer.prepare({ split: true, env: { CODELORE_INNER_SECRET: "" } });
after(() => server.stop());
const { mcp, graph } = server.process;
const outer = new Authority(server.root, "outer");
const inner = new Authority(server.root, "inner");
const [site, user, service] = [outer.issue("site"), outer.issue("user"), inner.issue("service")];
for (const { flags } of server.processes) {
  flags.push("--inner-tls-cert", service.certFile, "--inner-tls-key", service.keyFile, "--inner-tls-ca", inner.own.certFile);
}
mcp.flags.push("--tls-cert", site.certFile, "--tls-key", site.keyFile);
server.clientEnv.CODELORE_SERVER_CA = outer.own.certFile;
await server.start();

const trusting = (authority: Authority, client?: Identity) => ({ ca: authority.own.cert, cert: client?.cert, key: client?.key });
const admin = { authorization: `Bearer ${server.adminToken}` };
const listTools = (tls: ConnectionOptions, metadata: Record<string, string> = admin) =>
  statusOf(`https://${server.grpcAddress}`, "/codelore.v1.McpService/ListTools", metadata, tls);
const get = (tls: ConnectionOptions) =>
  new Promise((resolve) => {
    const request = https.get(`${server.url}/.well-known/codelore`, { ...tls, agent: false });
    request.on("response", (response) => resolve(response.resume().statusCode)).on("error", () => resolve("no connection"));
  });

test("commands work through TLS, and both public ports speak nothing else", async () => {
  await server.addRepository("shop", shop);
  assert.match(await server.ask("search", "Cart", "--repo", "shop"), /shop\/cart\.py/);
  assert.deepEqual([await get(trusting(outer)), await listTools(trusting(outer))], [200, OK]);
  assert.equal(await statusOf(`http://${server.grpcAddress}`, "/codelore.v1.McpService/ListTools", admin), "no connection");
  await assert.rejects(fetch(`http://${mcp.addresses.http}/mcp`));
  const doubting = await server.run(["repo", "list"], { ...server.variables(), CODELORE_SERVER_CA: inner.own.certFile });
  assert.match(doubting.stderr, /certificate/i);
});

test("an inner port takes only certificates from the inner authority", async () => {
  const call = (client?: Identity) =>
    statusOf(`https://${graph.addresses.inner}`, "/codelore.v1.GraphService/FindSymbols", {}, trusting(inner, client));
  assert.deepEqual([await call(), await call(user), await call(service)], ["no connection", "no connection", INVALID_ARGUMENT]);
});

test("a key that does not fit, and one authority for users and services, are refused", async () => {
  const start = async (...flags: string[]) => {
    const free = ["--http-address", "0", "--grpc-address", "0", "--status-address", "0"];
    const env = { ...mcp.env, CODELORE_DATA_DIR: `${server.root}/other` };
    return (await server.run(["serve", ...mcp.flags, ...free, ...flags], env)).stderr;
  };
  assert.match(await start("--tls-key", user.keyFile), /user\.key is not the key of the certificate/);
  assert.match(await start("--tls-client-ca", inner.own.certFile), /must not sign users' certificates/);
});

test("with a client authority, callers need its certificate and a token", async () => {
  await mcp.stop();
  mcp.flags.push("--tls-client-ca", outer.own.certFile);
  await server.start("mcp");
  for (const stranger of [trusting(outer), trusting(outer, service)]) {
    assert.deepEqual([await get(stranger), await listTools(stranger)], ["no connection", "no connection"]);
  }
  assert.equal(await listTools(trusting(outer, user), {}), UNAUTHENTICATED);
  Object.assign(server.clientEnv, { CODELORE_CLIENT_CERT: user.certFile, CODELORE_CLIENT_KEY: user.keyFile });
  assert.match(await server.ask("search", "Cart", "--repo", "shop"), /shop\/cart\.py/);
});

test("a renewed certificate is used with no restart", async () => {
  const next = new Authority(server.root, "next");
  next.issue("site");
  await until("the new certificate", async () => (await listTools(trusting(next, user))) === OK);
  await until("the new certificate", async () => (await get(trusting(next, user))) === 200);
});
