// A real Kubernetes control plane on loopback: etcd, the API server, and the controllers that make
// pods. It has no nodes; node.ts stands in for one.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import * as https from "node:https";
import * as path from "node:path";
import { text } from "node:stream/consumers";
import type { Sandbox } from "../support/sandbox.ts";
import { freePort, until } from "../support/server_process.ts";
import { chart, Process, programsPath, run } from "./programs.ts";

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- The API server has checked its shape.
export type Resource = any;

/** For polling, where kubectl would cost too much. */
async function get(env: Record<string, string>, route: string): Promise<string> {
  const { clusters, users } = JSON.parse(fs.readFileSync(env.KUBECONFIG, "utf8"));
  const { server, "certificate-authority": authority } = clusters[0].cluster;
  const options = { ca: fs.readFileSync(authority), headers: { authorization: `Bearer ${users[0].user.token}` } };
  const [response] = await once(https.get(server + route, options), "response");
  return text(response);
}

/** The Prometheus Operator's kinds by name only: their fields are not checked. */
function monitoringKind(kind: string): Resource {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.monitoring.coreos.com` },
    spec: {
      group: "monitoring.coreos.com",
      names: { kind, plural },
      scope: "Namespaced",
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  };
}

/** It ends with the sandbox. Gives the variables by which clients find it. */
export async function startControlPlane(box: Sandbox): Promise<Record<string, string>> {
  const file = (name: string) => path.join(box.root, "kubernetes", name);
  const env = { PATH: programsPath, HOME: file(""), KUBECONFIG: file("config") };
  const start = (program: string, flags: Record<string, string | number | boolean>) => {
    const started = new Process(program, Object.entries(flags).map(([name, value]) => `--${name}=${value}`), env);
    box.beforeStop(() => started.stop());
    return started;
  };
  const [etcd, port, token] = [`http://127.0.0.1:${await freePort()}`, await freePort(), randomUUID()];
  const config = {
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name: "test", cluster: { server: `https://127.0.0.1:${port}`, "certificate-authority": file("apiserver.crt") } }],
    users: [{ name: "test", user: { token } }],
    contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
    "current-context": "test",
  };
  const key = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "sec1", format: "pem" });
  box.write({ config: JSON.stringify(config), "accounts.key": key, tokens: `${token},test,1,system:masters\n` }, file(""));

  start("etcd", {
    "data-dir": file("etcd"),
    "listen-client-urls": etcd,
    "advertise-client-urls": etcd,
    "listen-peer-urls": "http://127.0.0.1:0",
  });
  const apiServer = start("kube-apiserver", {
    "etcd-servers": etcd,
    "bind-address": "127.0.0.1",
    "advertise-address": "127.0.0.1",
    "endpoint-reconciler-type": "none",
    "secure-port": port,
    "cert-dir": file(""),
    "token-auth-file": file("tokens"),
    "service-account-issuer": "test",
    "service-account-key-file": file("accounts.key"),
    "service-account-signing-key-file": file("accounts.key"),
    "service-cluster-ip-range": "127.255.0.0/24",
    "enable-priority-and-fairness": false,
    "watch-cache": false,
  });
  await apiServer.until(async () => (await get(env, "/readyz")) === "ok");
  start("kube-controller-manager", {
    kubeconfig: env.KUBECONFIG,
    controllers: "deployment,replicaset,statefulset,job,serviceaccount",
    "leader-elect": false,
    "secure-port": 0,
  });
  await new Namespace(env, "default").create(monitoringKind("ServiceMonitor"), monitoringKind("PrometheusRule"));
  return env;
}

export class Namespace {
  readonly name: string;
  private readonly env: Record<string, string>;

  constructor(env: Record<string, string>, name: string) {
    this.env = env;
    this.name = name;
  }

  /** The API server refuses any pod in it that does not meet the restricted level. */
  static async restricted(env: Record<string, string>, name: string): Promise<Namespace> {
    const namespace = new Namespace(env, name);
    const labels = { "pod-security.kubernetes.io/enforce": "restricted" };
    await namespace.create({ apiVersion: "v1", kind: "Namespace", metadata: { name, labels } });
    await until("the namespace's default account", async () => (await namespace.list("ServiceAccount")).length > 0);
    return namespace;
  }

  kubectl(args: string[], input?: string): Promise<string> {
    return run("kubectl", ["--namespace", this.name, ...args], this.env, input);
  }

  async create(...items: Resource[]): Promise<void> {
    await this.kubectl(["create", "--validate=false", "--filename", "-"], JSON.stringify({ apiVersion: "v1", kind: "List", items }));
  }

  async createSecrets(secrets: Record<string, Record<string, string>>): Promise<void> {
    await this.create(...Object.entries(secrets).map(([name, stringData]) => ({ apiVersion: "v1", kind: "Secret", metadata: { name }, stringData })));
  }

  /** Takes a kind of the core API. */
  async list(kind: string): Promise<Resource[]> {
    return JSON.parse(await get(this.env, `/api/v1/namespaces/${this.name}/${kind.toLowerCase()}s`)).items;
  }

  /** Installs or upgrades the release "codelore". Server-side apply refuses an unknown field. */
  install(values: object, ...valueFiles: string[]): Promise<string> {
    const files = [...valueFiles, "-"].flatMap((file) => ["--values", file]);
    const args = ["upgrade", "--install", "codelore", chart, "--namespace", this.name, "--server-side=true", ...files];
    return run("helm", args, this.env, JSON.stringify(values));
  }
}
