// `codelore ui`: the dashboard's files and the REST API, for one working tree and one user.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { DescribedApi } from "./http/described_api.ts";
import { askAboutCode, askAboutKnowledge, secondCommit } from "./http/questions.ts";
import { send, startUi } from "./http/support.ts";
import { shop } from "./support/projects.ts";
import { Sandbox } from "./support/sandbox.ts";
import { until } from "./support/server_process.ts";

test("it answers about the working tree, and outlives the background process", async (t) => {
  const box = new Sandbox(t, shop);
  box.commit("Open the shop");
  box.write(secondCommit);
  box.commit("Divide exactly");
  await box.ask("index", "--history", "2");
  const ui = await startUi(box);
  const api = new DescribedApi((await send(`${ui.origin}/api/v1/openapi.json`)).body, ui.origin, ui.token);
  await askAboutCode(api, {});
  await askAboutKnowledge(api, {});
  assert.equal((await api.call("getMe")).everywhere, "admin");
  assert.equal((await api.call("getHealth")).mode, "local");
  assert.match(JSON.stringify(await api.call("listRepositories")), /"name":"project"/);
  await api.assertFails("listTokens", {}, 501, /only a team server/);

  await box.ask("stop");
  box.write({ "shop/tax.py": "def add_tax(price):\n    return price\n" });
  assert.match(JSON.stringify(await api.call("findSymbols", { query: "add_tax" })), /shop\/tax\.py/);
  assert.equal(await ui.stop(), 0);
});

test("it needs its token, its own Host and its own Origin", async (t) => {
  const box = new Sandbox(t, shop);
  const { origin, token, url } = await startUi(box, "--no-daemon");
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/#token=\S{32,}$/);
  const authorization = `Bearer ${token}`;
  for (const [headers, status] of [
    [{ authorization }, 200],
    [{ authorization, origin }, 200],
    [{ authorization, host: "localhost:1234", origin: "http://localhost:1234" }, 200],
    [{}, 401],
    [{ authorization: `${authorization}x` }, 401],
    [{ authorization: "Bearer é%0A" }, 401],
    [{ cookie: `token=${token}` }, 401],
    [{ authorization, host: "example.com" }, 403],
    [{ authorization, host: "127.0.0.1.example.com" }, 403],
    [{ authorization, origin: "https://example.com" }, 403],
    [{ authorization, origin: "http://127.0.0.1:1" }, 403],
    [{ authorization, origin: "null" }, 403],
  ] as const) {
    assert.equal((await send(`${origin}/api/v1/me`, { headers })).status, status, JSON.stringify(headers));
  }
  await box.assertFails(["ui", "--port", new URL(origin).port], 1, /cannot listen .* in use/);
  await box.assertFails(["ui", "--port", "65536"], 2, /--port must be a number/);
});

test("the page and all that it loads are built in, under a strict policy", async (t) => {
  const { origin } = await startUi(new Sandbox(t, shop), "--no-daemon");
  const page = await send(origin);
  assert.match(String(page.headers["content-security-policy"]), /^default-src 'none'; script-src 'self';/);
  assert.doesNotMatch(String(page.headers["content-security-policy"]), /unsafe|\*|https?:/);
  const names = [...page.body.matchAll(/(?:src|href)="([^"]+)"/g)].map(([, name]) => name);
  assert.ok(names.includes("main.js"));
  for (const name of names) {
    const { status, headers, body } = await send(`${origin}/${name}`);
    assert.deepEqual([status, headers["x-content-type-options"], body.length > 0], [200, "nosniff", true], name);
    assert.equal((await send(`${origin}/${name}`, { headers: { "if-none-match": headers.etag } })).status, 304);
  }
  assert.equal((await send(`${origin}/absent.js`)).status, 404);
});

test("a browser is opened with an address that gives the token only once", async (t) => {
  const box = new Sandbox(t, shop);
  const opened = path.join(box.root, "opened");
  box.write({ "bin/xdg-open": `#!/bin/sh\necho "$1" > ${opened}\n`, "page/index.html": "Draft", "x.txt": "" }, box.root);
  fs.chmodSync(path.join(box.root, "bin/xdg-open"), 0o755);
  box.env.PATH = `${box.root}/bin:${box.env.PATH}`;
  const ui = await startUi(box, "--no-daemon", "--open", "--assets", path.join(box.root, "page"));
  const address = await until("the browser", () => fs.readFileSync(opened, "utf8").trim());
  assert.ok(!address.includes(ui.token));
  assert.equal((await send(address)).headers.location, `/#token=${ui.token}`);
  assert.equal((await send(address)).headers.location, "/");
  assert.equal((await send(ui.origin)).body, "Draft");
  assert.equal((await send(`${ui.origin}/..%2Fx.txt`)).status, 404);
});

test("with --server it prints that server's address", async (t) => {
  const box = new Sandbox(t, shop);
  box.env.CODELORE_TOKEN = "a-secret";
  assert.equal(await box.ask("ui", "--server", "https://codelore.example.com/"), "https://codelore.example.com/\n");
  await box.assertFails(["ui", "--server", "grpc://127.0.0.1:1"], 2, /http:\/\/ or https:\/\//);
});
