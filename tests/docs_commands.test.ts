// The `codelore` commands of the docs and of --help run as written. Those that need the outside
// world, or never end, are only parsed. A server and a git host on loopback stand in for the examples'.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, test, type TestContext } from "node:test";
import { commandsIn, commandsMentioned, commandsOfBlocks, pages, read } from "./docs/pages.ts";
import { home, installed, project } from "./docs/project.ts";
import { binary, Sandbox } from "./support/sandbox.ts";
import { TeamServer } from "./support/server.ts";

const server = await TeamServer.start();
after(() => server.stop());
const origin = server.origin.create("acme/api", project);
origin.commit({}, "Long ago", "2020-01-01T00:00:00Z");
for (const tag of ["v1.0", "v2.0"]) origin.git(["tag", tag]);
server.origin.create("psf/requests", { "api.py": "def get():\n    pass\n" });

const onlyParsed = /codelore (serve|ui|models (pull|embed|remove))\b|--kafka|:\/\/(?!127\.0\.0\.1)|git@|\bURL\b/;
const needsServer = /codelore (repo|token|knowledge push)\b|--team|--repo '\*'/;
/** These name what only the reader has, so they must get as far as looking for it. */
const madeUp = /p4kq0v7m2c9xe|3f9a1c07b2e4|salaries\.csv|--at yesterday/;

async function prepare(t: TestContext): Promise<Sandbox> {
  const box = new Sandbox(t, {});
  origin.cloneInto(box.project);
  box.write(installed);
  box.write(home, box.root);
  fs.mkdirSync(path.join(box.root, "bin"));
  fs.symlinkSync(binary, path.join(box.root, "bin/codelore"));
  Object.assign(box.env, { PATH: `${box.root}/bin:${box.env.PATH}`, CODELORE_TOKEN: server.adminToken });
  await server.ask("repo", "add", origin.url, "--name", "acme/api", "--wait");
  return box;
}

/** Gives what went wrong. */
async function parse(box: Sandbox, command: string): Promise<string[]> {
  const { code, stderr } = await box.runProgram("bash", ["-c", command.replace(/ [<>].*/, "").replace("codelore", "codelore --help")]);
  return code === 0 ? [] : [`${command}: ${stderr}`];
}

async function run(box: Sandbox, written: string): Promise<string[]> {
  let command = written.replace(/https:\/\/codelore\.example\.com(:7420)?/, server.url);
  command = command.replace(/https:\/\/github\.com\/(\w+\/\w+)(\.git)?/, `${server.origin.url}/$1.git`);
  if (onlyParsed.test(command)) return parse(box, written);
  if (needsServer.test(command)) command = `CODELORE_SERVER=${server.url} ${command}`;
  if (command.includes("codelore restore")) command = `CODELORE_DATA_DIR=$(mktemp -d -p ~) ${command}`;
  const { code, stderr } = await box.runProgram("bash", ["-c", command]);
  return code === 0 || (code === 1 && madeUp.test(command)) ? [] : [`${written}: exit ${code}: ${stderr}`];
}

async function assertAll(commands: string[], attempt: (command: string) => Promise<string[]>): Promise<void> {
  assert.notDeepEqual(commands, []);
  const failures = [];
  for (const command of commands) failures.push(...(await attempt(command)));
  assert.deepEqual(failures, []);
}

test("the commands in the pages' shell blocks run", async (t) => {
  const box = await prepare(t);
  await assertAll(pages.flatMap((page) => commandsOfBlocks(page, "sh", "console")), (command) => run(box, command));
});

test("the commands in their text and their CI jobs parse", async (t) => {
  const box = await prepare(t);
  const commands = pages.flatMap((page) => [...commandsMentioned(page), ...commandsOfBlocks(page, "yaml")]);
  await assertAll([...new Set(commands)], (command) => parse(box, command));
});

test("each command and subcommand has examples that run, and the docs list each command", async (t) => {
  const box = await prepare(t);
  const namesIn = (offers: string) => [...offers.matchAll(/^(\S+)\t/gm)].map(([, name]) => name);
  const examples = ["codelore mark before-refactoring"];
  const visit = async (words: string[]): Promise<void> => {
    const help = await box.ask(...words, "--help");
    const own = commandsIn(help.slice(help.indexOf("\nExamples:\n")));
    assert.ok(own.some((example) => example.startsWith(["codelore", ...words].join(" "))), help);
    assert.deepEqual(help.split("\n").filter((line) => line.length > 100), []);
    if (!/^usage: .* \[?COMMAND\b/m.test(help)) return void examples.push(...own);
    for (const name of namesIn(await box.ask("__complete", ...words, ""))) {
      if (words.length === 0) assert.match(read("docs/cli.md"), new RegExp(`^\\| [^|]*\`${name}\\b`, "m"));
      await visit([...words, name]);
    }
  };
  await visit([]);
  const removes = (example: string) => Number(example.includes("repo remove"));
  await assertAll(examples.sort((one, other) => removes(one) - removes(other)), (command) => run(box, command));
});
