// Three brokers and two shards of two replicas, each on a host of its own, under load and one fault after another.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Cluster, type Pod, roles } from "../../tests/cluster/cluster.ts";
import { resolve } from "../../tests/cluster/facts.ts";
import { type Host, startKafka, startS3 } from "../../tests/cluster/peers.ts";
import { until } from "../../tests/support/server_process.ts";
import { Phase } from "./history.ts";
import { Network } from "./network.ts";
import { printTable } from "./table.ts";
import { versionOfCode, Workload } from "./workload.ts";

// Each child is killed when this process exits.
process.setMaxListeners(0);
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

const milliseconds = 1000 * Number(process.argv[2]);
const root = fs.mkdtempSync(path.join(tmpdir(), "codelore-faults-"));
const network = new Network();
const hosts: Host[] = [];
for (let i = 0; i < 11; i++) hosts.push(await network.addHost());
const brokerHosts = hosts.slice(8);
const hostOf = (role: string, ordinal: number) => hosts[(role === "graph" ? 0 : 4) + ordinal];

const [kafka, s3] = await Promise.all([
  startKafka(path.join(root, "kafka"), { hosts: brokerHosts }),
  startS3(path.join(root, "s3"), await network.addHost()),
]);
const env = { CODELORE_CHECKPOINT_INTERVAL: "10s", CODELORE_KAFKA_REPLICATION_FACTOR: "3" };
const cluster = await Cluster.prepare({ brokers: kafka.brokers, s3, prefix: "faults", shards: 2, replicas: 2, env, hostOf });
for (const each of [cluster.server.process.ingest, cluster.server.process.mcp]) each.wrapper = ["setsid"];
await cluster.start();

/** Uses repositories until each of the four partitions has one, so that every pod leads for some. */
async function startWorkload(): Promise<Workload> {
  const chosen = new Map<Pod, { name: string; origin: Awaited<ReturnType<typeof cluster.server.addRepository>> }>();
  for (let i = 0; chosen.size < 4; i++) {
    const name = `project${i}`;
    const origin = await cluster.server.addRepository(name, versionOfCode(1));
    const [leader] = await cluster.holdersOf("graph", (await resolve(cluster.door, name)).repository);
    chosen.set(leader, { name, origin });
  }
  const workload = new Workload(cluster);
  for (const { name, origin } of chosen.values()) {
    workload.useKnowledge(name);
    workload.useCode(name, origin);
  }
  workload.useKnowledge("team");
  workload.useTokens();
  return workload;
}

/** One replica of each shard, of both roles. */
const replica = (number: number) => roles.flatMap((role) => cluster.pods[role].slice(2 * number, 2 * number + 2));
const hostsOf = (number: number) => roles.flatMap((role) => [hostOf(role, 2 * number), hostOf(role, 2 * number + 1)]);
const allPods = [...replica(0), ...replica(1)];
type Mend = () => unknown;

async function killPods(pods: Pod[], wipe = false): Promise<Mend> {
  await Promise.all(pods.map((pod) => pod.stop("SIGKILL")));
  if (wipe) for (const pod of pods) pod.wipe();
  return () => Promise.all(pods.map((pod) => pod.start()));
}

const faults: [Phase, () => Mend | Promise<Mend>][] = [
  [new Phase("Kill the first replica of each shard"), () => killPods(replica(0))],
  [new Phase("Kill the second, and wipe its disk"), () => killPods(replica(1), true)],
  [new Phase("Kill a broker"), () => kafka.nodes[0].stop().then(() => () => kafka.nodes[0].start())],
  [new Phase("Cut the first replicas off from everything"), () => network.isolate(hostsOf(0))],
  [new Phase("Cut the second replicas off from Kafka"), () => network.separate(hostsOf(1), brokerHosts)],
  [new Phase("Cut a broker off"), () => network.isolate([brokerHosts[1]])],
  [
    new Phase("Kill a broker and the first replicas together"),
    async () => {
      const [mendPods] = await Promise.all([killPods(replica(0)), kafka.nodes[2].stop()]);
      return () => Promise.all([kafka.nodes[2].start(), mendPods()]);
    },
  ],
  [new Phase("Cut all replicas off from Kafka"), () => network.separate(hosts.slice(0, 8), brokerHosts)],
  [
    new Phase("Kill every process and broker", false),
    async () => {
      await Promise.all([cluster.kill(), kafka.stop()]);
      return () => Promise.all([...kafka.nodes.map((node) => node.start()), cluster.start()]);
    },
  ],
];

/** As Kubernetes would, restarts a pod that ends by itself because the log was trimmed past it. */
async function untilHealed(): Promise<void> {
  const isCurrent = async (pod: Pod) => {
    if (!fs.existsSync(`/proc/${pod.pid}`)) await pod.start();
    return (await pod.describe()).every((each) => !each.problem);
  };
  await until("all replicas to follow the log", async () => (await Promise.all(allPods.map(isCurrent))).every(Boolean), 300);
  await cluster.untilConnected();
}

let passed = false;
try {
  const workload = await startWorkload();
  await sleep(milliseconds);
  for (const [phase, inject] of faults) {
    console.error(phase.name);
    workload.phases.push(phase);
    const mend = await inject();
    await sleep(milliseconds);
    await mend();
    await sleep(milliseconds / 3);
    await untilHealed();
    await sleep(milliseconds / 3);
  }
  await workload.finish();
  const partitions = await cluster.assertReplicasEqual();

  const seconds = (time: number) => `${(time / 1000).toFixed(1)} s`;
  printTable(
    ["Fault", "Reads", "failed", "longest", "Writes", "failed", "longest"],
    workload.phases.map(({ name, reads, writes }) => [name, ...[reads, writes].flatMap((each) => [each.done, each.failed, seconds(each.longest)])]),
  );
  for (const { name, writes } of workload.phases) if (writes.firstError) console.error(`${name}: ${writes.firstError}`);
  const sum = (count: (series: (typeof workload.series)[number]) => number) => workload.series.reduce((total, each) => total + count(each), 0);
  console.log(`Checked ${sum((each) => each.acknowledged.size)} acknowledged writes and ${sum((each) => each.reads.length)} reads.`);
  console.log(`The replicas of all ${partitions} partitions are equal.`);
  console.log(workload.violations.slice(0, 40).join("\n") || "No write was lost or doubled, and no read was stale.");
  passed = workload.violations.length === 0;
} catch (error) {
  console.error(error);
}
if (!passed) {
  cluster.processes.forEach((each, i) => fs.writeFileSync(path.join(root, `process-${i}.log`), each.log.map((line) => JSON.stringify(line)).join("\n")));
  console.error(`The logs are in ${root}`);
}
await Promise.all([cluster.stop(), kafka.stop(), s3.stop()]);
if (passed) fs.rmSync(root, { recursive: true, force: true });
process.exit(passed ? 0 : 1);
