// The cluster shape, on a real Kafka broker and a real S3 server. Its tests build on each other.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, before, describe, test } from "node:test";
import { Caller } from "./cluster/caller.ts";
import { Cluster, type Pod, roles } from "./cluster/cluster.ts";
import { contextOf, recall, resolve, set, setting, timelineOf, valuesOf, type Written } from "./cluster/facts.ts";
import { assertWorkersShareJobs } from "./cluster/ingest_workers.ts";
import { source, testJournal } from "./cluster/journal_suite.ts";
import { type Kafka, type S3, startKafka, startS3, writeProperties } from "./cluster/peers.ts";
import { bucketHas, folderHas, objectsUnder } from "./cluster/traces.ts";
import { append, createTopic } from "./cluster/wire.ts";
import { TeamServer, until } from "./support/server.ts";

// Each child process is killed when this one exits.
process.setMaxListeners(0);

const root = fs.mkdtempSync(path.join(tmpdir(), "codelore-cluster-"));
const backup = path.join(root, "backup");
let kafka: Kafka;
let s3: S3;

before(async () => {
  [kafka, s3] = await Promise.all([startKafka(path.join(root, "kafka"), { secure: true }), startS3(path.join(root, "s3"))]);
});

after(async () => {
  await Promise.all([kafka?.stop(), s3?.stop()]);
  fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 });
});

function configFile(name: string, properties: Record<string, string>): Record<string, string> {
  writeProperties(path.join(root, name), properties);
  return { CODELORE_KAFKA_CONFIG_FILE: path.join(root, name) };
}

function prepareSmall(prefix: string, env: Record<string, string> = {}): Promise<Cluster> {
  return Cluster.prepare({ brokers: kafka.brokers, s3, prefix, shards: 1, replicas: 1, env });
}

async function assertHasShop({ door, server }: Cluster): Promise<void> {
  assert.deepEqual(await valuesOf(door, "shop", "port", { timeline: true }), ["v1", "v2", "v3"]);
  assert.match(await server.askTool("search", { action: "find", query: "checkout", repo: "shop" }), /app\.py:1/);
}

describe("the embedded journal", () => {
  let server: TeamServer;
  let door: Caller;
  before(async () => {
    server = await TeamServer.start();
    door = new Caller(server.process.mcp, "grpc", { authorization: `Bearer ${server.adminToken}` });
  });
  after(() => (door.close(), server.stop()));
  testJournal(() => ({ server, door, crash: () => server.process.mcp.stop("SIGKILL").then(() => server.start()) }));

  test("its backup restores into a cluster, over TLS and SASL, with every time and token", async (t) => {
    await server.ask("backup", backup);
    const { brokers, properties } = kafka.secure!;
    const cluster = await prepareSmall("restored", { CODELORE_KAFKA_BROKERS: brokers, ...configFile("secure", properties) });
    t.after(() => cluster.stop());
    for (const each of cluster.processes) each.env.CODELORE_ALLOWED_GIT_HOSTS = server.origin.url;
    await cluster.start();
    const restored = await cluster.server.run(["restore", backup], cluster.env);
    assert.equal(restored.code, 0, restored.stderr);
    await until("the front door to list the repository", () => resolve(cluster.door, "shop"));
    await assertHasShop(cluster);
    for (const read of [
      (caller: Caller) => timelineOf(caller, "shop"),
      (caller: Caller) => recall(caller, "shop", { timeline: true }),
      (caller: Caller) => recall(caller, "team", { type: "Bulk" }),
      (caller: Caller) => caller.ask("AccessService.ListTokens", { withEnded: true }),
    ]) {
      assert.deepEqual(await read(cluster.door), await read(door));
    }
    await set(cluster.door, "shop", "port", "v4");
    assert.deepEqual(await valuesOf(cluster.door, "shop", "port"), ["v4"]);
    assert.match((await cluster.server.run(["restore", backup], cluster.env)).stderr, /has data already/);
  });
});

describe("the Kafka journal", () => {
  let cluster: Cluster;
  let shop: string;
  before(async () => {
    // Without compression, a test can look for a text in the broker's files.
    const env = { CODELORE_CHECKPOINT_INTERVAL: "3s", ...configFile("plain", { "compression.codec": "none" }) };
    cluster = await Cluster.prepare({ brokers: kafka.brokers, s3, prefix: "main", shards: 2, replicas: 2, env });
    await cluster.start();
  });
  after(() => cluster.stop());
  testJournal(() => ({ server: cluster.server, door: cluster.door, crash: () => cluster.kill().then(() => cluster.start()) }));

  const restart = (pods: Pod[]) => Promise.all(pods.map((pod) => pod.start())).then(() => cluster.untilConnected());

  test("replicas give identical answers, system times included", async () => {
    shop = (await resolve(cluster.door, "shop")).repository;
    const [first, second] = await cluster.holdersOf("knowledge", shop);
    const history = await recall(first.inner, shop, { timeline: true });
    assert.ok(history.length > 10);
    assert.deepEqual(await recall(second.inner, shop, { timeline: true }), history);
    const timelines = await Promise.all((await cluster.holdersOf("graph", shop)).map((pod) => timelineOf(pod.inner, shop)));
    assert.deepEqual(timelines, [timelines[0], timelines[0]]);
    assert.equal(await cluster.assertReplicasEqual(), 9);
  });

  test("a write that is tried again on another replica counts once, however late", async () => {
    const [first, second] = await cluster.holdersOf("knowledge", shop);
    const attempt = (pod: Pod, call: string) =>
      pod.inner.ask<Written>("KnowledgeService.Remember", setting(shop, "mode", "early"), { "x-codelore-call": call });
    const call = `${1000 * Date.now()}-1`;
    const written = await attempt(first, call);
    await set(cluster.door, "shop", "mode", "late");
    assert.equal((await attempt(second, call)).knownAt, written.knownAt);
    assert.deepEqual(await valuesOf(cluster.door, "shop", "mode"), ["late"]);
    await attempt(second, `${call}2`);
    assert.deepEqual(await valuesOf(cluster.door, "shop", "mode"), ["early"]);
  });

  test("one replica of a shard is enough, and a search says when a shard is missing", async () => {
    const { server, door } = cluster;
    const [graph, knowledge] = await Promise.all(roles.map((role) => cluster.holdersOf(role, shop)));
    // An id depends on the origin's port, so which shard a repository gets is a matter of chance.
    let other = "";
    for (let i = 0; !other; i++) {
      await server.addRepository(`depot${i}`, source("checkout"));
      if (!(await graph[0].catchUp((await resolve(door, `depot${i}`)).repository))) other = `depot${i}`;
    }
    await set(door, "shop", "failover", "before");
    await Promise.all([graph[0].stop("SIGKILL"), knowledge[0].stop("SIGKILL")]);
    assert.deepEqual(await valuesOf(door, "shop", "failover"), ["before"]);
    await set(door, "shop", "failover", "after");
    await assertHasShop(cluster);

    await graph[1].stop("SIGKILL");
    const answer = await server.askTool("search", { action: "find", query: "checkout", repo: "*" });
    assert.match(answer, new RegExp(`${other}.*app\\.py:1`, "s"));
    assert.match(answer, /(missing|not searched|cannot be reached).*shop|shop.*(missing|not searched|cannot be reached)/);
    await restart([...graph, knowledge[0]]);
    assert.deepEqual(await valuesOf(knowledge[0].inner, shop, "failover"), ["after"]);
  });

  test("while Kafka is silent, reads go on and writes are refused", async (t) => {
    await set(cluster.door, "shop", "outage", "before");
    process.kill(kafka.nodes[0].pid, "SIGSTOP");
    const resume = () => process.kill(kafka.nodes[0].pid, "SIGCONT");
    t.after(resume);
    assert.deepEqual(await valuesOf(cluster.door, "shop", "outage"), ["before"]);
    await assertHasShop(cluster);
    const refusal = await cluster.door.call("KnowledgeService.Remember", setting("shop", "refused", "yes"), {
      "grpc-timeout": "1S",
    });
    assert.match(refusal.code, /UNAVAILABLE|DEADLINE_EXCEEDED|CANCELLED/);
    assert.equal((await cluster.pods.graph[0].status("/readyz")).status, 200);
    resume();
    await set(cluster.door, "shop", "outage", "after");
    assert.deepEqual(await valuesOf(cluster.door, "shop", "outage"), ["after"]);
  });

  test("erasure reaches the log, the checkpoints and every replica's files", async () => {
    const secret = "Zq8Xw3Jk7Vb2";
    const statements = [{ text: "vault", type: "Secret", properties: JSON.stringify({ code: secret }) }];
    await cluster.door.ask("KnowledgeService.Remember", { context: contextOf("shop"), options: { provenance: { source: "leak" } }, statements });
    const folders = [kafka.nodes[0].folder, ...(await cluster.holdersOf("knowledge", shop)).map((pod) => pod.env.CODELORE_DATA_DIR)];
    await until("the text to be in every file", () => folders.every((folder) => folderHas(folder, secret)));
    await until("the text to be in a checkpoint", () => bucketHas(s3, "main/knowledge", secret));
    await cluster.door.ask("KnowledgeService.Erase", { context: contextOf("shop"), source: "leak" });
    await until("the text to leave the files", () => !folders.some((folder) => folderHas(folder, secret)));
    await until("the text to leave the bucket", async () => !(await bucketHas(s3, "main/knowledge", secret)));
  });

  test("a pod with an empty disk loads a checkpoint and replays the rest before it is ready", async () => {
    const pods = (await Promise.all(roles.map((role) => cluster.holdersOf(role, shop)))).map(([leader]) => leader);
    await Promise.all(pods.map((pod) => pod.stop("SIGKILL")));
    for (const pod of pods) pod.wipe();
    await set(cluster.door, "shop", "wiped", "meanwhile");
    await Promise.all(pods.map((pod) => pod.start()));
    assert.ok(pods.every((pod) => pod.said(/Loading the checkpoint/)));
    assert.deepEqual(await valuesOf(pods[1].inner, shop, "wiped"), ["meanwhile"]);
    await cluster.untilConnected();
    await assertHasShop(cluster);
    await cluster.assertReplicasEqual();
  });

  test("ingest workers share the jobs, and one does the job that another died in", () =>
    assertWorkersShareJobs(cluster.server));

  test("changing the number of shards loses nothing, and reads go on meanwhile", async () => {
    await cluster.reshard(1, 4, () => assertHasShop(cluster));
    assert.equal((await cluster.holdersOf("knowledge", shop)).length, 4);
    assert.equal(await cluster.assertReplicasEqual(), 9);
    await cluster.kill();
    for (const pod of roles.flatMap((role) => cluster.pods[role])) Object.assign(pod.env, { CODELORE_SHARDS: "4", CODELORE_REPLICAS: "1" });
    await cluster.start();
    await assertHasShop(cluster);
    assert.equal((await recall(cluster.door, "team", { type: "Bulk" })).length, 400);
    assert.deepEqual(fs.readdirSync(path.join(cluster.pods.knowledge[3].env.CODELORE_DATA_DIR, "partitions")).filter((name) => !name.includes(".")), ["knowledge-3"]);
  });

  test("a pod stops at a record from a newer Codelore, and says so", async () => {
    const [pod] = await cluster.holdersOf("knowledge", shop);
    const { partition = 0 } = (await pod.catchUp(shop))!;
    await append(kafka.brokers, "main.knowledge", partition, Buffer.from([0x08, 2]));
    await until("the pod to leave service", async () => (await pod.status("/readyz")).status !== 200);
    assert.match(await (await pod.status("/readyz")).text(), /stopped applying main\.knowledge .* a newer Codelore wrote it/);
    await until("its metric", async () => (await pod.metric("codelore_journal_stopped")) === 1);
    const refusal = await cluster.door.call("KnowledgeService.Recall", { context: contextOf("shop") });
    assert.deepEqual([refusal.code, refusal.error], ["UNAVAILABLE", "the knowledge service has stopped applying its log"]);
  });

  test("its checkpoints alone restore into a cluster with other partitions", async (t) => {
    await cluster.kill();
    const second = await prepareSmall("second", { CODELORE_PARTITIONS: "3" });
    t.after(() => second.stop());
    for (const each of second.processes) each.env.CODELORE_ALLOWED_GIT_HOSTS = cluster.server.origin.url;
    const restored = await second.server.run(["restore", cluster.env.CODELORE_S3_URL], second.env);
    assert.equal(restored.code, 0, restored.stderr);
    await second.start();
    await assertHasShop(second);
  });

  test("a pod refuses a damaged checkpoint, and another cluster's data", async () => {
    const pod = cluster.pods.graph[0];
    pod.env.CODELORE_KAFKA_TOPIC_PREFIX = "second";
    Object.assign(pod.env, { CODELORE_SHARDS: "1", CODELORE_REPLICAS: "1" });
    await assert.rejects(pod.start(), /the data in .* is of another log/);
    pod.wipe();
    await assert.rejects(pod.start(), /checkpoint .* is of another log/);
    pod.env.CODELORE_KAFKA_TOPIC_PREFIX = "main";
    const files = (await objectsUnder(s3, "main/catalog")).filter((url) => url.includes("/files/"));
    for (const url of files) await fetch(url, { method: "PUT", body: "damage" });
    await assert.rejects(pod.start(), /no checkpoint reaches that far; .* is missing or damaged/);
  });
});

test("a pod says what is wrong with its Kafka or its bucket", async (t) => {
  const cluster = await prepareSmall("faulty");
  t.after(() => cluster.stop());
  const [pod] = cluster.pods.knowledge;
  const sound = { ...pod.env };
  const startWith = (env: Record<string, string>) => {
    Object.assign(pod.env, sound, { CODELORE_KAFKA_CONFIG_FILE: "" }, env);
    return pod.start();
  };
  const { brokers, properties } = kafka.secure!;
  for (const [wrong, complaint] of [
    [{ "sasl.password": "wrong" }, /Invalid username or password/],
    [{ "ssl.ca.location": "probe" }, /certificate verify failed/],
  ] as const) {
    const starting = startWith({ CODELORE_KAFKA_BROKERS: brokers, ...configFile("wrong", { ...properties, ...wrong }) });
    await until(`a complaint like ${complaint}`, () => pod.said(complaint));
    const status = (route: string) => fetch(`http://${pod.env.CODELORE_STATUS_ADDRESS}${route}`, { headers: { connection: "close" } });
    assert.deepEqual([(await status("/healthz")).status, (await status("/readyz")).status], [200, 503]);
    await Promise.all([assert.rejects(starting), pod.stop("SIGKILL")]);
  }
  assert.ok(!pod.said(new RegExp(properties["sasl.password"])));
  await assert.rejects(startWith(configFile("lossy", { acks: "1" })), /the Kafka setting acks is fixed/);
  await assert.rejects(startWith({ AWS_SECRET_ACCESS_KEY: "wrong" }), /403 SignatureDoesNotMatch/);
  await assert.rejects(startWith({ CODELORE_SHARDS: "5" }), /more shards than the 4 partitions/);
  await createTopic(kafka.brokers, "expiring.knowledge");
  await assert.rejects(startWith({ CODELORE_KAFKA_TOPIC_PREFIX: "expiring" }), /retention\.ms=604800000, so Kafka could drop writes/);
});
