// Plays story.ts with this build, under a clock that is set back, and packs what it stored into data/.
// The data is so born older than every retention period, and no later day can change what a test finds.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import type { TestContext } from "node:test";
import { programsOf } from "../support/dev.ts";
import { Sandbox } from "../support/sandbox.ts";
import { TeamServer } from "../support/server.ts";
import { type Question, record, type Recorded } from "./answers.ts";
import { askLaptop, askServer, serverVariables } from "./places.ts";
import { type Clock, type Secrets, workOnLaptop, workOnServer } from "./story.ts";

export const dataFolder = path.join(import.meta.dirname, "data");

/** An archive's contents.json. Beside it are project/, laptop/, server/, laptop-backup/ and server-backup/. */
export interface Contents {
  /** What `codelore --version` printed. */
  writer: string;
  secrets: Secrets;
  laptop: Recorded[];
  server: Recorded[];
}

interface State {
  ref: string;
  snapshot: string;
  uncommitted: boolean;
}

const source = (file: string, ...flags: string[]) => ["call", "codebase", JSON.stringify({ action: "source", path: file }), ...flags];

async function recordLaptop(box: Sandbox): Promise<Recorded[]> {
  const ask = askLaptop(box);
  const { states } = (await ask("refs?prefix=checkouts/&withHistory=true")) as { states: State[] };
  const timelines = `refs?prefix=checkouts/${states[0].ref.split("/")[1]}/&withHistory=true`;
  const edits = states.filter((state) => state.uncommitted).map((state) => `search/text?query=return&snapshot=${state.snapshot}`);
  const marks = ["opening", "renamed", "with-delivery", "imported", "draft"];
  const lasting: Question[] = [
    "refs?prefix=marks/",
    "knowledge?timeline=true&limit=1000",
    "knowledge?moment.knownAt=2025-03-04&limit=1000",
    ...marks.map((mark) => ["export", "--rev", mark]),
    ...["bakery/prices.py", "bakery/stamps.py", "docs/handbook.md"].map((file) => source(file, "--rev", "draft")),
    ["diff", "opening", "renamed"],
  ];
  const recorded = [...(await record(ask, [timelines, ...edits], { expires: true })), ...(await record(ask, lasting))];
  await ask.stop();
  return recorded;
}

async function recordServer(server: TeamServer): Promise<Recorded[]> {
  const marks = "refs?repo=acme/bakery&prefix=marks/";
  const { states } = (await askServer(server)(marks)) as { states: State[] };
  const past = ["--at=2025-03-04", "--known-at=2025-03-04", "--rev=mine"].map((flag) => source("bakery/prices.py", flag));
  const lasting: Question[] = [
    ["token", "list", "--all"],
    ["token", "audit", "baker", "--since", "2024-01-01"],
    "repositories?brief=true",
    "knowledge?repo=acme/bakery&timeline=true",
    "knowledge?repo=team&textContains=market",
    marks,
    `relations?repo=acme/bakery&symbol=unit_price&direction=callers&snapshot=${states[0].snapshot}`,
  ];
  return [...(await record(askServer(server), past, { expires: true })), ...(await record(askServer(server), lasting))];
}

async function buildClock(folder: string): Promise<Clock> {
  const library = path.join(folder, "past_clock.so");
  const compiler = path.join(await programsOf("libraries"), "clang");
  execFileSync(compiler, ["-shared", "-fPIC", "-O1", "-o", library, path.join(import.meta.dirname, "past_clock.c"), "-ldl"], { stdio: "inherit" });
  return (moment) => ({ LD_PRELOAD: library, CLOCK_BEHIND_SECONDS: String(Math.floor((Date.now() - Date.parse(moment)) / 1000)) });
}

/** Leaves out messages, locks and sockets. */
function copyData(from: string, to: string): void {
  fs.cpSync(from, to, { recursive: true, filter: (file) => !/^(LOG.*|LOCK|lock|daemon\.log|run)$/.test(path.basename(file)) });
}

/** Gives the archive's path, which has the versions of the three databases' formats. Never replaces one. */
export async function makeStoredData(): Promise<string> {
  const cleanups: (() => unknown)[] = [];
  const box = new Sandbox({ after: (cleanup: () => unknown) => cleanups.push(cleanup) } as unknown as TestContext, {});
  const server = await TeamServer.prepare({ env: serverVariables });
  try {
    const clock = await buildClock(box.root);
    const staged = path.join(box.root, "staged");

    const secrets = await workOnServer(server, clock, path.join(staged, "server-backup"));
    const serverAnswers = await recordServer(server);
    // Killed, so that the last writes are only in the databases' write-ahead logs.
    await server.processes[0].stop("SIGKILL");
    copyData(server.dataFolder("graph"), path.join(staged, "server"));

    await workOnLaptop(box, clock);
    const laptopAnswers = await recordLaptop(box);
    await box.ask("backup", path.join(staged, "laptop-backup"), "--no-daemon");
    copyData(box.env.CODELORE_DATA_DIR, path.join(staged, "laptop"));
    fs.cpSync(box.project, path.join(staged, "project"), { recursive: true });

    const contents: Contents = { writer: (await box.ask("--version")).trim(), secrets, laptop: laptopAnswers, server: serverAnswers };
    fs.writeFileSync(path.join(staged, "contents.json"), JSON.stringify(contents, null, 1));
    const archive = path.join(dataFolder, `${formatsOf(path.join(staged, "server"))}.tar.gz`);
    if (fs.existsSync(archive)) throw new Error(`${archive} is there already, and a released folder never changes`);
    fs.mkdirSync(dataFolder, { recursive: true });
    execFileSync("tar", ["--create", "--gzip", "--sort=name", "--owner=0", "--group=0", "--numeric-owner", "--file", archive, "-C", staged, "."]);
    return archive;
  } finally {
    await server.stop();
    for (const cleanup of cleanups) await cleanup();
  }
}

/** Such as "store-1-knowledge-1-catalog-1", for a server's data folder. */
export function formatsOf(folder: string): string {
  return ["store", "knowledge", "catalog"].map((name) => `${name}-${parseInt(fs.readFileSync(path.join(folder, name, "FORMAT"), "utf8"))}`).join("-");
}
