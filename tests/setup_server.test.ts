// `setup --server`: configs that reach a real team server, and hold no token.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, test, type TestContext } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { shop } from "./support/projects.ts";
import { Sandbox } from "./support/sandbox.ts";
import { TeamServer } from "./support/server.ts";

type Strings = Record<string, string>;
type Entry = Strings & { args: string[]; env: Strings; headers: Strings };

const server = await TeamServer.start();
after(() => server.stop());
const origin = await server.addRepository("acme/shop", shop);

function clone(t: TestContext): Sandbox {
  const box = new Sandbox(t, {});
  origin.cloneInto(box.project);
  box.env.CODELORE_TOKEN = server.adminToken;
  return box;
}

const read = (box: Sandbox, name: string) => fs.readFileSync(path.join(box.project, name), "utf8");
const newFiles = (box: Sandbox) => box.git(["ls-files", "--others"]).split("\n").filter(Boolean);

function entryIn(box: Sandbox, name: string): Entry {
  const config = JSON.parse(read(box, name)) as Record<string, Record<string, Entry>>;
  return (config.mcpServers ?? config.servers).codelore;
}

async function callersOfCheckout(transport: Transport): Promise<string> {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  const answer = await client.callTool({ name: "relations", arguments: { symbol: "checkout", direction: "callers" } });
  await client.close();
  return JSON.stringify(answer);
}

test("by default agents start a command that also sends the user's edits", async (t) => {
  const box = clone(t);
  assert.match((await box.run("setup", "all", "--server", server.url)).stderr, /put it in CODELORE_TOKEN/);
  assert.equal(newFiles(box).length, 16);
  for (const name of newFiles(box)) assert.ok(!read(box, name).includes(server.adminToken), name);
  assert.equal(entryIn(box, ".gemini/settings.json").env.CODELORE_TOKEN, "${CODELORE_TOKEN}");
  assert.match(read(box, ".codex/config.toml"), /^env_vars = .*"CODELORE_TOKEN"/m);

  box.write({ "shop/draft.py": "from shop.cart import checkout\n\ndef unsent():\n    checkout()\n" });
  const { command, args } = entryIn(box, ".mcp.json");
  assert.deepEqual(args, ["mcp", "--server", server.url]);
  const transport = new StdioClientTransport({ command, args, cwd: box.project, env: box.env });
  assert.match(await callersOfCheckout(transport), /unsent/);
});

test("with --http each agent takes the token from the variable, in its own syntax", async (t) => {
  const box = clone(t);
  const { code, stderr } = await box.run("setup", "all", "--server", server.url, "--http", "--repo", "acme/shop");
  assert.match(stderr, /Trae cannot take a header from a variable[^]*Antigravity cannot/);
  assert.equal(code, 1);
  const url = `${server.url}/mcp?repo=acme/shop`;
  for (const [name, key, reference, type] of [
    [".mcp.json", "url", "${CODELORE_TOKEN}", "http"],
    [".cursor/mcp.json", "url", "${env:CODELORE_TOKEN}", "http"],
    [".vscode/mcp.json", "url", "${env:CODELORE_TOKEN}", "http"],
    [".devin/mcp_config.json", "serverUrl", "${env:CODELORE_TOKEN}"],
    [".gemini/settings.json", "httpUrl", "${CODELORE_TOKEN}"],
  ]) {
    const entry = entryIn(box, name);
    assert.deepEqual([entry[key], entry.headers.Authorization, entry.type], [url, `Bearer ${reference}`, type], name);
  }
  const codex = read(box, ".codex/config.toml");
  assert.ok(codex.includes(`url = "${url}"\nbearer_token_env_var = "CODELORE_TOKEN"\n`), codex);
  assert.doesNotMatch(codex, /^env/m, "Codex refuses `env` beside a URL");
  const headers = { ...entryIn(box, ".mcp.json").headers, Authorization: `Bearer ${server.adminToken}` };
  const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
  assert.match(await callersOfCheckout(transport), /test_checkout/);
});

test("any form turns into any other, and clear restores the user's files", async (t) => {
  const box = clone(t);
  const own = {
    ".mcp.json": '{\r\n\t// Mine\r\n\t"mcpServers": {"other": {"command": "x"}}\r\n}\r\n',
    ".codex/config.toml": '# Mine\nmodel = "x"\n',
  };
  box.write(own);
  const remote = ["--server", server.url];
  const forms = [[], remote, [...remote, "--http"], [...remote, "--oauth", "--tools", "codelens"]];
  const agents = ["claude", "codex", "gemini"];
  const contents = () => newFiles(box).map((name) => [name, read(box, name)]);
  const results = new Map<number, unknown>();
  for (const form of [0, 1, 2, 3, 2, 1, 0, 2, 0, 3, 1, 3, 3]) {
    await box.ask("setup", ...agents, ...forms[form]);
    assert.deepEqual(contents(), results.get(form) ?? contents(), forms[form].join(" "));
    results.set(form, contents());
  }
  assert.equal(new Set([...results.values()].map((files) => JSON.stringify(files))).size, forms.length);
  assert.deepEqual(entryIn(box, ".gemini/settings.json"), {
    httpUrl: `${server.url}/mcp?tools=codelens`,
    headers: { "X-Codelore-Setup": "folder" },
  });
  const listed = await box.json<{ agents: { agent: string; isSetUp: boolean }[] }>("setup", "--print");
  assert.deepEqual(listed.agents.flatMap(({ agent, isSetUp }) => (isSetUp ? [agent] : [])), agents);
  await box.ask("clear");
  assert.deepEqual(Object.fromEntries(contents()), own);
  assert.ok(!fs.existsSync(path.join(box.project, ".gemini")));
});

test("an entry with keys of the user's is not written anew", async (t) => {
  const box = clone(t);
  await box.ask("setup", "claude");
  const edited = read(box, ".mcp.json").replace('"type"', '"timeout": 5, "type"');
  box.write({ ".mcp.json": edited, token: "a-secret" });
  assert.match(await box.ask("setup", "claude", "--server", server.url, "--http"), /kept \.mcp\.json/);
  assert.equal(read(box, ".mcp.json"), edited);
  await box.ask("setup", "claude", "--server", server.url, "--token-file", "token");
  assert.equal(entryIn(box, ".mcp.json").timeout, 5);
  assert.deepEqual(entryIn(box, ".mcp.json").args.slice(-2), ["--token-file", path.join(box.project, "token")]);
});

test("what no config should hold is refused", async (t) => {
  const box = clone(t);
  await box.assertFails(["setup", "claude", "--http"], 2, /need --server/);
  await box.assertFails(["setup", "claude", "--server", "https://ada:secret@example.com"], 2, /server/);
  await box.assertFails(["setup", "claude", "--server", server.url, "--repo", "${HOME}"], 2, /--repo may have only/);
  await box.assertFails(["setup", "claude", "--server", "grpc://127.0.0.1:1", "--oauth"], 2, /http:\/\//);
  assert.deepEqual(newFiles(box), []);
});
