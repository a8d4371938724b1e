// `codelore doctor`: each fault is found, has a remedy, and is left as it is.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test, type TestContext } from "node:test";
import { shop } from "./support/projects.ts";
import { binary, Sandbox } from "./support/sandbox.ts";
import { TeamServer } from "./support/server.ts";
import { freePort } from "./support/server_process.ts";

interface Check {
  name: string;
  status: "ok" | "note" | "warning" | "error";
  detail: string;
  remedy: string;
}

function prepare(t: TestContext): Sandbox {
  const box = new Sandbox(t, shop);
  box.commit("Open the shop");
  fs.mkdirSync(path.join(box.root, "bin"));
  fs.symlinkSync(binary, path.join(box.root, "bin/codelore"));
  box.env.PATH = `${box.root}/bin:${box.env.PATH}`;
  return box;
}

/** One line a finding. `wrapper` runs the command. */
async function examine(box: Sandbox, ...wrapper: string[]): Promise<string> {
  const [program, ...args] = [...wrapper, binary, "doctor", "--json"];
  const { code, stdout, stderr } = await box.runProgram(program, args);
  assert.ok(stdout, stderr);
  const { healthy, checks } = JSON.parse(stdout) as { healthy: boolean; checks: Check[] };
  assert.equal(healthy, !checks.some(({ status }) => status === "error"));
  assert.equal(code, healthy ? 0 : 1);
  assert.deepEqual(checks.filter(({ status, remedy }) => ["warning", "error"].includes(status) && !remedy), []);
  return checks.map(({ name, status, detail, remedy }) => `${status} ${name}: ${detail} -> ${remedy}`).join("\n");
}

/** Runs it in namespaces of its own, after a shell command. */
const after = (command: string) => ["unshare", "-rm", "sh", "-c", `${command} && exec "$@"`, "sh"];

function stateOf(folder: string): string[] {
  return fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).sort().map((name) => {
    const { size, mtimeMs } = fs.lstatSync(path.join(folder, name));
    return `${name} ${size} ${mtimeMs}`;
  });
}

async function examineUntouched(box: Sandbox): Promise<string> {
  const before = stateOf(box.root);
  const findings = await examine(box);
  assert.deepEqual(stateOf(box.root), before);
  return findings;
}

test("a sound installation has no error, before its first use, in use and at rest", async (t) => {
  const box = prepare(t);
  const fresh = await examineUntouched(box);
  assert.doesNotMatch(fresh, /^error/m);
  for (const line of [/^ok install/m, /^ok git: 2\./m, /^note index/m, /^note model: .*models pull/m, /^note agents: .*codelore setup/m]) {
    assert.match(fresh, line);
  }
  await box.ask("setup", "claude", "codex");
  await box.ask("knowledge", "store", "Prices are in cents");
  const { pid } = await box.status();
  assert.match(await examine(box), new RegExp(`^ok process: pid ${pid},[^]*^ok index: main@[^]*^ok agents: Claude Code, Codex`, "m"));
  await box.ask("stop");
  assert.match(await examineUntouched(box), /^ok process: none[^]*^ok store[^]*^ok index: main@[^]*^ok knowledge/m);
  assert.match(await box.ask("doctor"), /^note +model +none is in use.*\n +-> run `codelore models pull`$/m);
});

test("it tells damaged knowledge from a damaged index, and from a newer format", async (t) => {
  const box = prepare(t);
  await box.ask("knowledge", "store", "Prices are in cents");
  await box.ask("stop");
  const data = box.env.CODELORE_DATA_DIR;
  box.write({ "store/CURRENT": "nonsense\n" }, data);
  assert.match(await examineUntouched(box), /^warning store: .*rebuilds itself[^]*^ok knowledge/m);
  await box.ask("index");
  await box.ask("stop");
  assert.match(await examineUntouched(box), /^ok store.*\nnote damaged: .*delete .*damaged\/store-/m);
  box.write({ "knowledge/CURRENT": "nonsense\n", "store/FORMAT": "99\n" }, data);
  assert.match(await examineUntouched(box), /^error store: .*has format 99[^]*^error knowledge: .*codelore restore/m);
});

test("it finds a process that hangs or runs another binary, and a restore that was cut short", async (t) => {
  const box = prepare(t);
  const { pid } = await box.status();
  const copy = path.join(box.root, "bin/newer");
  fs.copyFileSync(binary, copy);
  assert.match((await box.runProgram(copy, ["doctor"])).stdout, /^warning +process .*runs another binary.*\n +-> run `codelore stop`/m);
  process.kill(pid, "SIGSTOP");
  const findings = await examine(box).finally(() => process.kill(pid, "SIGCONT"));
  assert.match(findings, new RegExp(`^error process: pid ${pid} does not answer.*codelore stop`, "m"));
  await box.ask("stop");
  box.write({ restoring: "" }, box.env.CODELORE_DATA_DIR);
  assert.match(await examineUntouched(box), /^error data: a restore .* was cut short.*--force/m);
});

test("it names mistakes in settings, models and agents' configs", async (t) => {
  const box = prepare(t);
  box.write({
    ".codelore.toml": "\nmax_depth = 99\n",
    ".mcp.json": '{"mcpServers": {"codelore": {"command": "/gone/codelore", "args": ["mcp"]}}}',
    ".cursor/mcp.json": '{"mcpServers": {"codelore": ',
  });
  box.write({ ".codex/config.toml": '[mcp_servers.codelore]\ncommand = "codelore-old"\n' }, box.root);
  box.env.CODELORE_EMBEDDER = "zoo/absent";
  const findings = await examineUntouched(box);
  assert.match(findings, /^warning settings: .*\.codelore\.toml:2: max_depth/m);
  assert.match(findings, /^warning model: zoo\/absent is not installed/m);
  assert.match(findings, /^error agents: .*starts \/gone\/codelore.*codelore setup claude/m);
  assert.match(findings, /^error agents: .*\.cursor\/mcp\.json: line 1/m);
  assert.match(findings, /^error agents: .*config\.toml starts codelore-old/m);
  for (const config of ["max_tokens = [", "[knowledge]\nllm = 1", "[models]\nembeder = 'x'", "[server]\nurl = 'ftp://x'"]) {
    box.write({ ".config/codelore/config.toml": config }, box.root);
    assert.equal((await examine(box)).match(/^error settings/gm)?.length, 1, config);
  }
});

test("it finds what is wrong with the machine", async (t) => {
  const box = prepare(t);
  const mountData = (options: string) => after(`mkdir -p "$CODELORE_DATA_DIR" && mount -t tmpfs -o ${options} data "$CODELORE_DATA_DIR"`);
  assert.match(await examine(box, ...mountData("size=1m")), /^error data: .*1\.0 MB free -> make room/m);
  assert.match(await examine(box, ...mountData("ro")), /^error data: cannot write.*Read-only/m);
  assert.match(await examine(box, ...after("echo 2 > /proc/sys/user/max_inotify_watches")), /^warning watching: .*sysctl fs\.inotify\.max_user_/m);
  assert.match(await examine(box, "env", "PATH=/nowhere"), /^warning install: .*not on the PATH[^]*^note git[^]*^note pdftotext: .*poppler/m);
  box.write({ ".git/config": "[nonsense" });
  assert.match(await examine(box), /^warning project: .*git fsck/m);
});

test("it tries the team server and the token", async (t) => {
  const [box, server] = [prepare(t), await TeamServer.start()];
  t.after(() => server.stop());
  await server.addRepository("shop", shop);
  const token = (await server.ask("token", "create", "dev", "--grant", "read", "--expires", "1d")).trim();
  const withVariables = (variables: object) => examine(box, "env", ...Object.entries(variables).map((pair) => pair.join("=")));
  assert.match(await withVariables(server.variables(token)), /^ok server[^]*^ok token: dev can read 1 repository.*\nwarning token: it expires/m);
  assert.match(await withVariables(server.variables("wrong")), /^ok server.*\nerror token: .*token create/m);
  assert.match(await withVariables({ CODELORE_SERVER: `http://127.0.0.1:${await freePort()}` }), /^error server: .*unavailable/m);
});
