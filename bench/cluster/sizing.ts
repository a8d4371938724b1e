// One shard of two replicas, measured with some repositories and then with ten times as many.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Cluster } from "../../tests/cluster/cluster.ts";
import { contextOf, resolve } from "../../tests/cluster/facts.ts";
import { startKafka, startS3 } from "../../tests/cluster/peers.ts";
import type { OriginRepository } from "../../tests/support/origin.ts";
import { type ServerProcess, until } from "../../tests/support/server_process.ts";
import { printTable } from "./table.ts";

const [first, folders] = [Number(process.argv[2]), process.argv.slice(3)];
const [FACTS_EACH, QUESTIONS, PUSHES, IDLE_SECONDS] = [100, 300, 20, 10];
const TASKS = ["how are errors handled", "where is the request parsed", "read the configuration", "write a response header"];

function filesIn(folder: string): string[] {
  const entries = fs.readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.map((entry) => path.join(entry.parentPath, entry.name));
}

const bytesIn = (folder: string) => filesIn(folder).reduce((sum, file) => sum + (fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0), 0);
const sources = folders.map((folder) => {
  const names = filesIn(folder).map((file) => path.relative(folder, file)).filter((name) => !name.startsWith(".git/"));
  return Object.fromEntries(names.map((name) => [name, fs.readFileSync(path.join(folder, name))]));
});

/** In milliseconds, with the children that it has waited for. */
function cpuOf(processes: ServerProcess[]): number {
  const ticks = processes.flatMap(({ pid }) => fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 15));
  return 10 * ticks.reduce((sum, value) => sum + Number(value), 0);
}

const memoryOf = ({ pid }: ServerProcess) => 1024 * Number(/VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);

process.setMaxListeners(0);
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

const root = fs.mkdtempSync(path.join(tmpdir(), "codelore-sizing-"));
const [kafka, s3] = await Promise.all([startKafka(path.join(root, "kafka")), startS3(path.join(root, "s3"))]);
const env = { CODELORE_PARTITIONS: "12", CODELORE_POLL_INTERVAL: "0s", CODELORE_RATE_LIMIT: "0", CODELORE_LOG_LEVEL: "info" };
const cluster = await Cluster.prepare({ brokers: kafka.brokers, s3, prefix: "sizing", shards: 1, replicas: 2, env });
const { server, door, pods } = cluster;
const groups = { graph: pods.graph, knowledge: pods.knowledge, ingest: [server.process.ingest], mcp: [server.process.mcp] };
const origins: OriginRepository[] = [];
let lines = 0;

/** Figures by name, each with its unit. */
type Figures = Map<string, [number, string]>;

async function noteCpu(figures: Figures, what: string, count: number, roles: (keyof typeof groups)[], work: () => Promise<unknown>) {
  const before = roles.map((role) => cpuOf(groups[role]));
  await work();
  roles.forEach((role, i) => figures.set(`CPU ${what}: ${role}`, [(cpuOf(groups[role]) - before[i]) / count, "ms"]));
}

async function addRepository(): Promise<void> {
  const name = `project${origins.length}`;
  origins.push(await server.addRepository(name, sources[origins.length % sources.length]));
  const statements = Array.from({ length: FACTS_EACH }, (_, i) => ({
    text: `Service ${i} of ${name} sends its events to queue ${i % 7}, which is drained every minute.`,
    type: "PUBLISHES_TO",
    head: { text: `service${i}`, type: "Service" },
    tail: { text: `queue${i % 7}`, type: "Queue" },
  }));
  await door.ask("KnowledgeService.Remember", { context: contextOf(name), statements });
  const { snapshot } = await resolve(door, name);
  const stats = await door.ask<{ languages: { lines?: string }[] }>("HistoryService.Stats", { context: contextOf(name), snapshot });
  lines += stats.languages.reduce((sum, language) => sum + Number(language.lines ?? 0), 0);
}

async function ask(count: number): Promise<void> {
  for (let i = 0; i < count; i++) await server.askTool("explore", { task: TASKS[i % TASKS.length], repo: `project${i % origins.length}` });
}

async function push(): Promise<void> {
  for (let i = 0; i < PUSHES; i++) {
    const name = `project${i % origins.length}`;
    const commit = origins[i % origins.length].commit({ "pushed.py": `def pushed():\n    return ${origins.length * PUSHES + i}\n` });
    await door.ask("RepositoryService.SyncRepository", { context: contextOf(name) });
    // Polling more often would show in the figures.
    await sleep(300);
    await until("the push", async () => (await resolve(door, name)).commit === commit || (await sleep(300)));
  }
}

async function measure(count: number): Promise<Figures> {
  const figures: Figures = new Map();
  await noteCpu(figures, "to add a repository", count - origins.length, ["graph", "ingest"], async () => {
    while (origins.length < count) await addRepository();
  });
  figures.set("Lines of code", [lines / 1e6, "million"]);
  await ask(count);
  await noteCpu(figures, "for one `explore`", QUESTIONS, ["graph", "knowledge", "ingest", "mcp"], () => ask(QUESTIONS));
  await noteCpu(figures, "for one push", PUSHES, ["graph", "ingest"], push);
  await noteCpu(figures, "for an idle second", IDLE_SECONDS, ["graph", "knowledge", "ingest"], () => sleep(1000 * IDLE_SECONDS));
  const note = (what: string, bytes: number) => figures.set(what, [bytes / 1e6, "MB"]);
  for (const [role, group] of Object.entries(groups)) note(`Memory of a process: ${role}`, Math.max(...group.map(memoryOf)));
  note("Of that, loaded snapshots: graph", Math.max(...(await Promise.all(pods.graph.map(async (pod) => (await pod.metric("codelore_snapshot_cache_bytes")) ?? 0)))));
  for (const role of ["graph", "knowledge"] as const) {
    note(`Of that, RocksDB: ${role}`, Math.max(...(await Promise.all(pods[role].map(async (pod) => (await pod.metric("codelore_rocksdb_memory_bytes")) ?? 0)))));
  }
  for (const role of ["graph", "knowledge", "ingest"] as const) {
    note(`Disk of a process: ${role}`, Math.max(...groups[role].map((each) => bytesIn(each.env.CODELORE_DATA_DIR))));
  }
  note("The whole log, on one broker", bytesIn(path.join(kafka.nodes[0].folder, "data")));

  const [pod] = pods.graph;
  await pod.stop();
  pod.wipe();
  await pod.start();
  figures.set("CPU to replay the whole log: graph", [cpuOf([pod]), "ms"]);
  await cluster.untilConnected();
  return figures;
}

try {
  await cluster.start();
  const [small, large] = [await measure(first), await measure(10 * first)];
  const format = ([value, unit]: [number, string]) => `${Number(value.toPrecision(3)).toLocaleString("en")} ${unit}`;
  printTable(
    ["", `${first} repositories`, `${10 * first} repositories`],
    [...small].map(([name, figure]) => [name, format(figure), format(large.get(name)!)]),
  );
  console.log("The CPU of graph and of knowledge is that of both replicas together.\n");
  const growing = [...small].filter(([name]) => /^(Lines|Memory|Of that|Disk|The whole|CPU to replay)/.test(name));
  printTable(
    ["In a straight line", "Each further repository", "10,000 repositories"],
    growing.map(([name, [value, unit]]) => {
      const slope = (large.get(name)![0] - value) / (9 * first);
      return [name, format([slope, unit]), format([value + slope * (10_000 - first), unit])];
    }),
  );
} finally {
  await Promise.all([cluster.stop(), kafka.stop(), s3.stop()]);
  fs.rmSync(root, { recursive: true, force: true });
}
