// The files of deploy/ and .github/, each checked by the program that reads it. Nothing is started.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { parse, parseAllDocuments } from "yaml";
import type { Resource } from "./deploy/kubernetes.ts";
import { dashboardQueries } from "./deploy/monitoring.ts";
import { selects } from "./deploy/node.ts";
import { chart, clusterValues, run } from "./deploy/programs.ts";
import { callDev, root } from "./support/dev.ts";
import { Sandbox } from "./support/sandbox.ts";

async function render(values: object, ...flags: string[]): Promise<Resource[]> {
  const text = await run("helm", ["template", chart, ...flags, "--values", "-"], {}, JSON.stringify(values));
  return parseAllDocuments(text).map((document) => document.toJS());
}

const ofKind = (resources: Resource[], ...kinds: string[]) => resources.filter((resource) => kinds.includes(resource.kind));
const componentOf = (resource: Resource) => resource.metadata.labels["app.kubernetes.io/component"];
const podsOf = (resources: Resource[]) =>
  resources.map(({ spec }) => spec?.template).filter(Boolean);

test("the chart, the Compose file and the extension have the binary's version", async (t) => {
  const version = (await new Sandbox(t, {}).ask("--version")).trim().split(" ").at(-1);
  const read = (file: string) => parse(fs.readFileSync(path.resolve(root, file), "utf8"));
  const { version: chartVersion, appVersion } = read(`${chart}/Chart.yaml`);
  const image = read("deploy/compose.yaml").services.codelore.image;
  assert.deepEqual([chartVersion, appVersion, image, read("clients/vscode/package.json").version], [version, version, `codelore:${version}`, version]);
});

test("Compose accepts its file, which publishes plain ports on loopback only", async () => {
  const config = await run("docker-compose", ["--file", "deploy/compose.yaml", "config", "--format", "json"]);
  const { build, ports } = JSON.parse(config).services.codelore;
  assert.equal(path.resolve(build.context, build.dockerfile), path.join(root, "deploy/Dockerfile"));
  assert.deepEqual(ports.map((port: Resource) => `${port.host_ip}:${port.target}`), ["127.0.0.1:7420", "127.0.0.1:7421"]);
});

test("actionlint accepts the workflow", async () => {
  assert.equal(await run("actionlint", [".github/workflows/ci.yml"]), "");
});

test("promtool accepts the alerts and the dashboard's queries, and faults raise alerts", async (t) => {
  const [promtool, box] = [await callDev("find_promtool"), new Sandbox(t, {})];
  const [{ spec }] = ofKind(await render({ monitoring: { alerts: { enabled: true } } }), "PrometheusRule");
  assert.match(spec.groups[0].rules[0].expr, /job="default\/release-name-codelore"/);
  const rules = dashboardQueries.map((query, index) => ({ record: `panel_${index}`, expr: query.replaceAll("$__rate_interval", "1m") }));
  box.write({ "rules.yaml": JSON.stringify({ groups: [...spec.groups, { name: "dashboard", rules }] }) });
  assert.match(await run(promtool, ["check", "rules", path.join(box.project, "rules.yaml")]), /SUCCESS/);
  assert.match(await run(promtool, ["test", "rules", "tests/deploy/alerts.yaml"]), /SUCCESS/);
});

test("the chart names what is wrong with its values", async () => {
  await assert.rejects(render({ replicaCount: 2 }), /replicaCount/);
  await assert.rejects(render({ cluster: { enabled: true } }), /kafka\/brokers/);
  await assert.rejects(render({ ingress: { enabled: true } }), /grpc\/host/);
  await assert.rejects(render({ settings: { "admin-token": "a secret in the values" } }), /admin-token/);
  await assert.rejects(render({ restore: { from: "../data" } }), /restore\/from/);
  await assert.rejects(render({ backup: { enabled: true } }, "--values", clusterValues), /checkpoints are its backup/);
  await assert.rejects(render({ graph: { shards: 13 } }, "--values", clusterValues), /graph.shards cannot be more than/);
});

test("settings of every type become variables", async () => {
  const settings = { "cache-bytes": 8589934592, "rate-limit": 0, "drain-delay": "1s", tools: ["default", "codelens"] };
  const [{ data }] = ofKind(await render({ settings }), "ConfigMap");
  assert.deepEqual(
    [data.CODELORE_CACHE_BYTES, data.CODELORE_RATE_LIMIT, data.CODELORE_DRAIN_DELAY, data.CODELORE_TOOLS],
    ["8589934592", "0", "1s", "default,codelens"],
  );
});

test("each pod of a cluster has only its own secrets, and only its callers can reach it", async () => {
  const secrets = { auth: "auth", git: "git", webhook: "webhook" };
  const clients = [{ podSelector: { matchLabels: { app: "ingress" } } }];
  const resources = await render({ secrets, networkPolicy: { clients } }, "--values", clusterValues);
  assert.deepEqual(ofKind(resources, "Secret"), []);
  const pods = podsOf(resources);
  const describe = (pod: Resource) => {
    const mounted = pod.spec.volumes.flatMap(({ secret }: Resource) => secret?.items?.map((item: Resource) => item.key) ?? secret?.secretName ?? []);
    const peers = ofKind(resources, "NetworkPolicy")
      .filter(({ spec }) => selects(spec.podSelector.matchLabels, pod))
      .flatMap(({ spec }) => spec.ingress.flatMap((rule: Resource) => rule.from));
    const callers = pods.filter((caller) => peers.some(({ podSelector }) => podSelector && selects(podSelector.matchLabels, caller)));
    return [componentOf(pod), `${mounted.join(" ")}; ${callers.map(componentOf).sort().join(" ")}`];
  };
  assert.deepEqual(Object.fromEntries(pods.map(describe)), {
    mcp: "admin-token inner-secret; ",
    ingest: "git inner-secret codelore-kafka webhook-secret; mcp",
    graph: "inner-secret codelore-kafka; ingest mcp",
    knowledge: "inner-secret codelore-kafka; graph mcp",
  });
});
