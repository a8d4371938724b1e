// Both shapes of the chart, installed into a real API server at the restricted pod security level.
// The pods that its controllers make run as processes, and an agent and CI work through them.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { startKafka, startS3 } from "./cluster/peers.ts";
import { Namespace, type Resource, startControlPlane } from "./deploy/kubernetes.ts";
import { assertQueriesFit } from "./deploy/monitoring.ts";
import { Node } from "./deploy/node.ts";
import { clusterValues, run } from "./deploy/programs.ts";
import { Origin } from "./support/origin.ts";
import { shop } from "./support/projects.ts";
import { Sandbox } from "./support/sandbox.ts";
import { until } from "./support/server_process.ts";

const enabled = { enabled: true };
const optionalParts = {
  monitoring: { serviceMonitor: enabled, alerts: enabled, dashboard: enabled },
  networkPolicy: { clients: [{ namespaceSelector: {} }], egress: [{ ports: [{ port: 443 }] }] },
};

const ofJob = (name: string) => (pod: Resource) => pod.metadata.labels["job-name"] === name;

async function askAsAgent(node: Node, token: string, name: string, args: object): Promise<string> {
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`http://${node.endpoint("codelore", 7420)}/mcp`), { requestInit }));
  const { content, isError } = await client.callTool({ name, arguments: { ...args, repo: "shop" } });
  await client.close();
  const [{ text }] = content as { text: string }[];
  assert.ok(!isError, text);
  return text;
}

async function assertAgentAndCiWork(node: Node, token: string): Promise<void> {
  const impact = await askAsAgent(node, token, "impact", { symbol: "apply_discount" });
  assert.match(impact, /Cart\.total/);
  assert.match(impact, /rounds in the customer's favour/);
  const request = JSON.stringify({ context: { repository: "shop" }, files: ["shop/prices.py"] });
  const call = [node.endpoint("codelore", 7421), "codelore.v1.CiService/AffectedTests"];
  assert.match(await run("grpcurl", ["-plaintext", "-H", `authorization: Bearer ${token}`, "-d", request, ...call]), /tests\/test_cart\.py/);
}

test("the Helm chart", async (t) => {
  const box = new Sandbox(t, {});
  const origin = await Origin.start();
  box.beforeStop(() => origin.stop());
  const repository = Object.assign(origin.create("shop", shop), { credentials: "reader:password" });
  const secrets = { git: { "127.0.0.1": repository.credentials }, webhook: { "webhook-secret": "signed" } };
  const values = { ...optionalParts, git: { allowedHosts: [origin.url] }, secrets: { git: "git", webhook: "webhook" } };
  const kubernetes = await startControlPlane(box);
  const signInAsAdmin = (node: Node) => {
    box.env.CODELORE_SERVER = `http://${node.endpoint("codelore", 7420)}`;
    box.env.CODELORE_TOKEN = node.secret("codelore-auth", "admin-token");
  };
  let token = "";
  let backup = "";
  const scrapes: string[] = [];

  await t.test("runs a team server by default, which backs up and restores", async () => {
    const namespace = await Namespace.restricted(kubernetes, "team");
    const node = new Node(box, namespace);
    const teamValues = { ...values, backup: { enabled: true, keep: 2 }, settings: { "drain-delay": "0s" } };
    await namespace.createSecrets(secrets);
    await namespace.install(teamValues);
    const [pod] = await node.pods(1);
    await assert.rejects(namespace.kubectl(["run", "unrestricted", "--image", "codelore"]), /violates PodSecurity/);
    await node.start(pod);
    signInAsAdmin(node);
    await box.ask("repo", "add", repository.url, "--name", "shop", "--wait");
    token = (await box.ask("token", "create", "agent", "--grant", "shop:write")).trim();
    await askAsAgent(node, token, "knowledge", { action: "store", text: "apply_discount rounds in the customer's favour" });
    await assertAgentAndCiWork(node, token);

    const backups = node.claimFolder("codelore-backup");
    for (const name of ["2001-01-01T000000Z", "2002-01-01T000000Z", "lost+found"]) fs.mkdirSync(path.join(backups, name));
    await namespace.kubectl(["create", "job", "nightly", "--from", "cronjob/codelore-backup"]);
    await node.complete((await node.pods(1, ofJob("nightly")))[0]);
    const [older, newest, ...others] = fs.readdirSync(backups).sort();
    assert.deepEqual([older, others], ["2002-01-01T000000Z", ["lost+found"]]);
    backup = path.join(backups, newest);
    scrapes.push(await node.scrape(pod));

    const remember = (text: string) => askAsAgent(node, token, "knowledge", { action: "store", text });
    await remember("Cart.total was noted after the backup");
    assert.equal(await node.stop(pod, "SIGTERM"), 0);
    await namespace.install({ ...teamValues, restore: { from: newest } });
    await namespace.kubectl(["delete", "pod", pod.metadata.name, "--wait=false", "--ignore-not-found"]);
    const [restoring] = await node.pods(1, (candidate) => candidate.spec.initContainers);
    assert.equal(node.secret("codelore-auth", "admin-token"), box.env.CODELORE_TOKEN);
    await node.start(restoring);
    await remember("Cart.total was noted after the restore");
    await node.stop(restoring, "SIGKILL");
    await node.start(restoring);
    await assertAgentAndCiWork(node, token);
    const notes = await askAsAgent(node, token, "knowledge", { action: "recall", text: "Cart.total noted" });
    assert.deepEqual([/after the backup/.test(notes), /after the restore/.test(notes)], [false, true]);
    await node.killAll();
  });

  await t.test("runs a cluster from that backup, and the two have every metric of the alerts and the dashboard", async () => {
    assert.ok(backup);
    const kafka = await startKafka(path.join(box.root, "kafka"));
    box.beforeStop(() => kafka.stop());
    const s3 = await startS3(path.join(box.root, "s3"));
    box.beforeStop(() => s3.stop());
    const namespace = await Namespace.restricted(kubernetes, "cluster");
    const node = new Node(box, namespace);
    await namespace.createSecrets({ ...secrets, "codelore-kafka": { "kafka.properties": "security.protocol=plaintext\n" }, "codelore-s3": s3.env });
    const cluster = { kafka: { brokers: kafka.brokers.split(","), partitions: 2 }, s3: { url: s3.url } };
    const from = path.basename(backup);
    const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
    await namespace.create({ apiVersion: "v1", kind: "PersistentVolumeClaim", metadata: { name: "codelore-backup" }, spec });
    await namespace.install({ ...values, cluster, knowledge: { replicas: 1 }, restore: { from } }, clusterValues);
    const [restore] = await node.pods(1, ofJob("codelore-restore"));
    fs.cpSync(backup, path.join(node.claimFolder("codelore-backup"), from), { recursive: true });
    await node.complete(restore);
    // No autoscaler runs, so ingest and mcp have one pod each.
    const pods = await node.pods(4 + 1 + 1 + 1);
    await Promise.all(pods.map((pod) => node.start(pod)));
    await until("the pods to find each other", () => assertAgentAndCiWork(node, token).then(() => true));

    signInAsAdmin(node);
    await box.ask("repo", "add", origin.create("docs", { "guide.py": "def guide(): pass\n" }).url, "--name", "docs", "--wait");
    await askAsAgent(node, token, "knowledge", { action: "store", text: "Cart.total was noted in the cluster" });
    assertQueriesFit([...scrapes, ...(await Promise.all(pods.map((pod) => node.scrape(pod))))]);

    // One replica of each shard.
    await Promise.all(pods.filter((pod) => /graph-[01]$/.test(pod.metadata.name)).map((pod) => node.stop(pod, "SIGKILL")));
    await assertAgentAndCiWork(node, token);
    await node.killAll();
  });

  await t.test("takes ingress, TLS and the options of pods", async () => {
    const namespace = await Namespace.restricted(kubernetes, "options");
    const options = {
      image: { repository: "registry.example.com/codelore", pullSecrets: ["registry"] },
      secrets: { auth: "auth", tls: "tls", innerTls: "inner-tls" },
      models: { existingClaim: "models" },
      restore: { from: "https://s3.example.com/codelore/earlier" },
      ingress: { enabled: true, className: "web", http: { host: "a.example.com", tlsSecret: "tls" }, grpc: { host: "b.example.com" } },
      mcp: { replicas: 3, autoscaling: { enabled: false } },
      pods: {
        user: null,
        labels: { team: "tools" },
        tolerations: [{ key: "dedicated", operator: "Exists" }],
        extraEnv: [{ name: "SSL_CERT_FILE", value: "/authority/ca.crt" }],
        extraVolumes: [{ name: "authority", configMap: { name: "authority" } }],
        extraVolumeMounts: [{ name: "authority", mountPath: "/authority" }],
      },
    };
    await namespace.install({ ...optionalParts, ...options }, clusterValues);
    await new Node(box, namespace).pods(4 + 2 + 1 + 3 + 1, () => true);
    const names = await namespace.kubectl(["get", "ingress,pdb,hpa,networkpolicy,servicemonitor,prometheusrule", "--output", "name"]);
    const counts = [...Map.groupBy(names.match(/^\w+/gm) ?? [], String)].map(([kind, all]) => `${all.length} ${kind}`);
    assert.deepEqual(counts, ["2 ingress", "4 poddisruptionbudget", "1 horizontalpodautoscaler", "5 networkpolicy", "1 servicemonitor", "1 prometheusrule"]);
  });
});
