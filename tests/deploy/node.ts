// Stands in for a Kubernetes node: it runs the containers of a namespace's pods as processes, with
// their own commands, variables, volumes and probes, and the image's variables and entry point.
//
// Without containers, three things are rewritten in commands and variables. A mount's path becomes
// a scratch folder. A pod's or a Service's name becomes the pod's own loopback address. And 0.0.0.0
// becomes that address too, so that every pod keeps its ports.
import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import * as fs from "node:fs";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { root } from "../support/dev.ts";
import { binary, type Sandbox } from "../support/sandbox.ts";
import { until } from "../support/server_process.ts";
import type { Namespace, Resource } from "./kubernetes.ts";
import { Process } from "./programs.ts";

const dockerfile = fs.readFileSync(path.join(root, "deploy/Dockerfile"), "utf8");
const imageVariables = Object.fromEntries([...dockerfile.matchAll(/^ENV (\w+)=(.*)$/gm)].map(([, name, value]) => [name, value]));
/** What tini starts. */
const entryPoint: string[] = JSON.parse(/^ENTRYPOINT (.*)$/m.exec(dockerfile)![1]).slice(2);

export function selects(selector: Record<string, string>, pod: Resource): boolean {
  return Object.entries(selector).every(([name, value]) => pod.metadata.labels[name] === value);
}

export class Node {
  private readonly box: Sandbox;
  private readonly namespace: Namespace;
  private readonly network = `127.${randomInt(1, 255)}.${randomInt(256)}`;
  private readonly addresses = new Map<string, string>();
  private readonly running = new Map<string, Process>();
  private readonly resources: Record<string, Resource[]> = {};

  constructor(box: Sandbox, namespace: Namespace) {
    this.box = box;
    this.namespace = namespace;
    box.beforeStop(() => this.killAll());
  }

  /** Waits until the controllers have made that many pods that fit, and gives them. */
  async pods(count: number, fits = (pod: Resource) => pod.spec.restartPolicy === "Always"): Promise<Resource[]> {
    const fitting = async () => (await this.namespace.list("Pod")).filter(fits);
    await until(`${count} pods`, async () => (await sleep(250), (await fitting()).length >= count)).catch(async (error) => {
      const refusals = (await this.namespace.list("Event")).filter((event) => event.type === "Warning");
      assert.fail([error.message, ...refusals.map((event) => event.message)].join("\n"));
    });
    for (const kind of ["Pod", "Service", "Secret", "ConfigMap", "PersistentVolumeClaim"]) {
      this.resources[kind] = await this.namespace.list(kind);
    }
    return this.resources.Pod.filter(fits);
  }

  addressOf(pod: Resource): string {
    const { name } = pod.metadata;
    if (!this.addresses.has(name)) this.addresses.set(name, `${this.network}.${this.addresses.size + 1}`);
    return this.addresses.get(name)!;
  }

  /** Where a Service's port leads: to the first pod that it selects. */
  endpoint(service: string, port: number): string {
    const { selector, ports } = this.named("Service", service).spec;
    const pod = this.resources.Pod.find((candidate) => selects(selector, candidate));
    return this.portOf(pod, ports.find((entry: Resource) => entry.port === port).targetPort);
  }

  async scrape(pod: Resource): Promise<string> {
    return (await fetch(`http://${this.portOf(pod, "status")}/metrics`)).text();
  }

  private portOf(pod: Resource, name: string): string {
    return `${this.addressOf(pod)}:${pod.spec.containers[0].ports.find((port: Resource) => port.name === name).containerPort}`;
  }

  secret(name: string, key: string): string {
    return Buffer.from(this.named("Secret", name).data[key], "base64").toString();
  }

  claimFolder(name: string): string {
    return this.folder("claims", this.named("PersistentVolumeClaim", name).metadata.name);
  }

  /** Runs its init containers, starts it, and waits for each of its probes. */
  async start(pod: Resource): Promise<void> {
    for (const container of pod.spec.initContainers ?? []) await this.complete(pod, container);
    const [container] = pod.spec.containers;
    const process = this.launch(pod, container);
    this.running.set(pod.metadata.name, process);
    for (const { httpGet } of [container.startupProbe, container.livenessProbe, container.readinessProbe]) {
      await process.until(async () => (await fetch(`http://${this.portOf(pod, httpGet.port)}${httpGet.path}`)).ok);
    }
  }

  /** Runs a container that must end well. */
  async complete(pod: Resource, container = pod.spec.containers[0]): Promise<void> {
    const process = this.launch(pod, container);
    assert.equal(await process.ended, 0, process.log);
  }

  stop(pod: Resource, signal: NodeJS.Signals): Promise<number | null> {
    return this.running.get(pod.metadata.name)!.stop(signal);
  }

  async killAll(): Promise<void> {
    await Promise.all([...this.running.values()].map((process) => process.stop()));
  }

  private named(kind: string, name: string): Resource {
    const found = this.resources[kind].find((resource) => resource.metadata.name === name);
    assert.ok(found, `there is no ${kind} ${name}`);
    return found;
  }

  /** With the mode that fsGroup gives a volume. */
  private folder(...names: string[]): string {
    const folder = path.join(this.box.root, this.namespace.name, ...names);
    if (fs.mkdirSync(folder, { recursive: true })) fs.chmodSync(folder, 0o2777);
    return folder;
  }

  private volumeFolder(pod: Resource, name: string): string {
    const { persistentVolumeClaim, secret } = pod.spec.volumes.find((volume: Resource) => volume.name === name);
    if (persistentVolumeClaim) return this.claimFolder(persistentVolumeClaim.claimName);
    const folder = this.folder(pod.metadata.uid.slice(0, 8), name);
    if (!secret || fs.readdirSync(folder).length > 0) return folder;
    // As the kubelet lays it out: each key is a link into a hidden folder.
    fs.mkdirSync(path.join(folder, "..data"));
    const everyKey = Object.keys(this.named("Secret", secret.secretName).data).map((key) => ({ key, path: key }));
    for (const item of secret.items ?? everyKey) {
      fs.writeFileSync(path.join(folder, "..data", item.path), this.secret(secret.secretName, item.key), { mode: secret.defaultMode });
      fs.symlinkSync(path.join("..data", item.path), path.join(folder, item.path));
    }
    return folder;
  }

  private variablesOf(pod: Resource, container: Resource): Record<string, string> {
    const variables = { ...imageVariables };
    for (const { configMapRef } of container.envFrom ?? []) Object.assign(variables, this.named("ConfigMap", configMapRef.name).data);
    for (const { name, value, valueFrom } of container.env ?? []) {
      const { secretKeyRef, fieldRef } = valueFrom ?? {};
      if (secretKeyRef) variables[name] = this.secret(secretKeyRef.name, secretKeyRef.key);
      else variables[name] = fieldRef ? pod.metadata.labels[fieldRef.fieldPath.split("'")[1]] : value;
    }
    return variables;
  }

  private resolve(host: string, port: number): string {
    const [hostname, subdomain] = host.split(".");
    if (!subdomain) return this.endpoint(host, port);
    assert.equal(this.named("Service", subdomain).spec.clusterIP, "None");
    const pod = this.resources.Pod.find(({ spec }) => spec.hostname === hostname && spec.subdomain === subdomain);
    assert.ok(pod, `no pod has the name ${host}`);
    return `${this.addressOf(pod)}:${port}`;
  }

  private launch(pod: Resource, container: Resource): Process {
    const mounts = new Map<string, string>([[imageVariables.CODELORE_MODELS_DIR, this.folder("models")]]);
    for (const { name, mountPath } of container.volumeMounts) mounts.set(mountPath, this.volumeFolder(pod, name));
    const mounted = new RegExp(`(?<![\\w/])(${[...mounts.keys()].join("|")})(?![\\w-])`, "g");
    const rewrite = (text: string) =>
      text
        .replace(mounted, (mountPath) => mounts.get(mountPath)!)
        .replace(/\b(codelore[\w.-]*):(\d+)/g, (_, host, port) => this.resolve(host, Number(port)))
        .replace(/^0\.0\.0\.0$/, this.addressOf(pod));
    const variables = Object.entries(this.variablesOf(pod, container)).map(([name, value]) => [name, rewrite(value)]);
    const [program, ...args] = [...(container.command ?? entryPoint), ...(container.args ?? [])].map(rewrite);
    return new Process(program, args, { ...Object.fromEntries(variables), PATH: `${path.dirname(binary)}:${process.env.PATH}` });
  }
}
