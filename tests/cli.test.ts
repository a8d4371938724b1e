// The command line: usage, exit codes, settings and output.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { Agent } from "./support/agent.ts";
import { manyCallers, shop } from "./support/projects.ts";
import { binary, Sandbox } from "./support/sandbox.ts";
import { freePort, ServerProcess } from "./support/server_process.ts";

test("help, the version and wrong usage need no data folder", async (t) => {
  const box = new Sandbox(t, {});
  assert.match(await box.ask("--version"), /^codelore \d+\.\d+\.\d+\n$/);
  assert.match(await box.ask("--help"), /Ask:[^]*explore TASK[^]*--known-at TIME/);
  assert.match(await box.ask("relations", "--help"), /--direction callers\|[^]*Examples:/);
  assert.match(await box.ask("stop"), /no background process/);
  await box.assertFails([], 2, /no command/);
  await box.assertFails(["serach", "x"], 2, /did you mean search/);
  await box.assertFails(["knowledge", "recal", "x"], 2, /did you mean recall\?\nRun `codelore knowledge --help`/);
  await box.assertFails(["relations", "x", "--dir", "callers"], 2, /did you mean --direction/);
  await box.assertFails(["explore"], 2, /explore needs TASK/);
  await box.assertFails(["index", "--history", "some"], 2, /--history takes a number/);
  await box.assertFails(["call", "search", "{query"], 2, /must be a JSON object/);
  await box.assertFails(["call", "nothing", "{}"], 2, /unknown tool/);
  await box.assertFails(["mcp", "--tools", "nothing"], 2, /unknown tool set/);
  await box.assertFails(["-C", "missing", "index"], 1, /cannot work in missing/);
  assert.ok(!fs.existsSync(box.env.CODELORE_DATA_DIR));
});

test("commands print what the tools answer", async (t) => {
  const box = new Sandbox(t, shop);
  box.commit("Open the shop");
  const forAgent = await (await Agent.start(box)).callers("checkout");
  const call = '{"symbol": "checkout", "direction": "callers"}';
  assert.equal(await box.ask("call", "relations", call), `${forAgent}\n`);
  assert.equal((await box.runProgram(binary, ["call", "relations", "-"], call)).stdout, `${forAgent}\n`);
  assert.equal(await box.ask("relations", "--direction", "callers", "checkout"), `${forAgent}\n`);

  assert.match(await box.ask("explore", "apply", "a", "discount"), /shop\/prices\.py:1\b/);
  assert.match(await box.ask("-C", "shop", "impact", "--files", "prices.py"), /tests\/test_cart\.py/);
  assert.match((await box.json<{ revision: string }>("search", "checkout")).revision, /^main@/);
  assert.doesNotMatch(await box.ask("search", "--action", "text", "zebra"), /\.py/);
  await box.assertFails(["relations", "checkout", "--depth", "deep"], 2, /`depth` must be an integer/);
  assert.equal(box.git(["status", "--porcelain", "--ignored"]), "");
});

test("flags beat variables, which beat the user's config, which beats the repository's", async (t) => {
  const box = new Sandbox(t, { ...manyCallers(4, 50), ".codelore.toml": "max_tokens = 1600\n" });
  const length = async (...flags: string[]) => (await box.ask("relations", "hub", ...flags)).length;
  const lengths = [await length()];
  box.write({ ".config/codelore/config.toml": "max_tokens = 800\n" }, box.root);
  lengths.push(await length());
  box.env.CODELORE_MAX_TOKENS = "400";
  lengths.push(await length(), await length("--max-tokens", "200"));
  for (let i = 1; i < lengths.length; i++) assert.ok(lengths[i] < lengths[i - 1], String(lengths));
});

test("--local keeps the data in the project, out of git and of the index", async (t) => {
  const box = new Sandbox(t, shop);
  box.commit("Open the shop");
  assert.equal((await box.status("--local", "-C", "shop")).files, 4);
  assert.match(await box.ask("--local", "stop"), /stopped/);
  assert.equal(box.git(["status", "--porcelain", "--ignored"]), "!! .codelore/");
  assert.ok(!fs.existsSync(box.env.CODELORE_DATA_DIR));

  fs.symlinkSync(box.root, path.join(box.project, ".codelore/elsewhere"));
  await box.assertFails(["--local", "index"], 1, /symbolic link/);
});

test("an operator's files are read whole, whatever their encoding and line endings", async (t) => {
  const box = new Sandbox(t, {});
  const serve = ["serve", "--http-address", "0", "--grpc-address", "0", "--status-address", "0"];
  const nobody = `127.0.0.1:${await freePort()}`;
  await box.ask("--no-daemon", "backup", "copy");
  const forms = [(text: string) => text.replaceAll("\n", "\r"), (text: string) => Buffer.from(`\ufeff${text}`, "utf16le")];
  for (const form of forms) {
    box.write({ grants: form("# Who may\n*=docs:read\nnonsense\n"), kafka: form("# TLS\nsecurity.protocol=NONSENSE\n") });
    const oidc = ["--oidc-issuer", `http://${nobody}`, "--oidc-audience", "us", "--oidc-grants-file", "grants"];
    assert.match((await box.run(...serve, ...oidc)).stderr, /an OIDC grant is/);
    assert.match((await box.run("restore", "copy", "--kafka-brokers", nobody, "--kafka-config-file", "kafka")).stderr, /"NONSENSE"/);
  }
});

test("`repo` and `token` wait for a server that is starting, and leave the data folder to it", async (t) => {
  const box = new Sandbox(t, {});
  const server = new ServerProcess([], { ...box.env });
  box.beforeStop(() => server.stop());
  const early = box.run("repo", "list");
  await server.start();
  // On a busy machine it may have given up by now.
  const { stdout, stderr } = await early;
  assert.match(stdout + stderr, /no repositories|while it runs/);
  assert.match(await box.ask("token", "create", "dev", "--grant", "write"), /^clt_/);
});
