// Real Kafka brokers and a real S3 server. Each is installed into the user's cache folder on first use.
import { type ChildProcess, execFile, execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { connect } from "node:net";
import * as path from "node:path";
import { promisify } from "node:util";
import { freePort, until } from "../support/server_process.ts";

/** Where a process runs: its address, and the words that put a command there. */
export interface Host {
  address: string;
  wrapper: string[];
}
export const loopback: Host = { address: "127.0.0.1", wrapper: [] };

async function install(peer: string): Promise<string[]> {
  const { stdout } = await promisify(execFile)(path.join(import.meta.dirname, "install_peer.sh"), [peer]);
  return stdout.trim().split("\n");
}

/** A program that can be killed and started again. It writes to FOLDER/output.log. */
export class Peer {
  readonly folder: string;
  private readonly command: string[];
  private readonly isUp: () => Promise<boolean>;
  private child?: ChildProcess;
  private ended: Promise<unknown> = Promise.resolve();

  constructor(folder: string, command: string[], isUp: () => Promise<boolean>) {
    this.folder = folder;
    this.command = command;
    this.isUp = isUp;
  }

  get pid(): number {
    return this.child?.pid ?? 0;
  }

  async start(): Promise<void> {
    const log = path.join(this.folder, "output.log");
    const output = fs.openSync(log, "a");
    const env = { PATH: process.env.PATH, HOME: this.folder };
    const child = spawn(this.command[0], this.command.slice(1), { cwd: this.folder, env, stdio: ["ignore", output, output] });
    fs.closeSync(output);
    const kill = () => child.kill("SIGKILL");
    process.once("exit", kill);
    this.child = child;
    this.ended = once(child, "exit").then(() => process.off("exit", kill));
    const hasEnded = () => child.exitCode !== null || child.signalCode !== null;
    await until(`${this.command[0]} to start`, async () => hasEnded() || this.isUp(), 240);
    if (hasEnded()) throw new Error(`${this.command[0]} ended: ${fs.readFileSync(log, "utf8").slice(-2000)}`);
  }

  async stop(): Promise<void> {
    this.child?.kill("SIGKILL");
    await this.ended;
  }
}

/** Whether a broker answers an ApiVersions request, which it does only once it serves. */
async function brokerAnswers(host: string, port: number): Promise<boolean> {
  const socket = connect(port, host);
  try {
    socket.write(Buffer.from([0, 0, 0, 10, 0, 18, 0, 0, 0, 0, 0, 1, 0, 0]));
    await once(socket, "data", { signal: AbortSignal.timeout(2000) });
    return true;
  } finally {
    socket.destroy();
  }
}

/** A listener with TLS and SASL/PLAIN, and librdkafka's settings for it. */
export interface SecureListener {
  brokers: string;
  properties: Record<string, string>;
}

async function secureListener(folder: string): Promise<{ settings: Record<string, string>; client: SecureListener }> {
  const [key, certificate, both] = ["key.pem", "certificate.pem", "both.pem"].map((name) => path.join(folder, name));
  const subject = ["-subj", "/CN=broker", "-addext", "subjectAltName=IP:127.0.0.1"];
  const request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", ...subject];
  execFileSync("openssl", [...request, "-keyout", key, "-out", certificate], { stdio: "pipe" });
  fs.writeFileSync(both, fs.readFileSync(key, "utf8") + fs.readFileSync(certificate, "utf8"));
  const password = randomBytes(12).toString("hex");
  const settings = {
    "sasl.enabled.mechanisms": "PLAIN",
    "listener.name.secure.plain.sasl.jaas.config": `org.apache.kafka.common.security.plain.PlainLoginModule required user_codelore="${password}";`,
    "listener.name.secure.ssl.keystore.type": "PEM",
    "listener.name.secure.ssl.keystore.location": both,
  };
  const properties = {
    "security.protocol": "SASL_SSL",
    "ssl.ca.location": certificate,
    "sasl.mechanism": "PLAIN",
    "sasl.username": "codelore",
    "sasl.password": password,
  };
  return { settings, client: { brokers: `127.0.0.1:${await freePort()}`, properties } };
}

export interface Kafka {
  /** For --kafka-brokers. */
  brokers: string;
  nodes: Peer[];
  secure?: SecureListener;
  stop(): Promise<void>;
}

export interface KafkaOptions {
  /** One broker on each, which is a controller too. */
  hosts?: Host[];
  /** For a single broker on loopback. */
  secure?: boolean;
  heapMegabytes?: number;
}

export async function startKafka(root: string, options: KafkaOptions = {}): Promise<Kafka> {
  const { hosts = [loopback], heapMegabytes = 320 } = options;
  const [java, classPath] = await install("kafka");
  fs.mkdirSync(root, { recursive: true });
  const secure = options.secure ? await secureListener(root) : undefined;
  const clusterId = `c${randomBytes(16).toString("base64url").slice(1)}`;
  const ports = await Promise.all(hosts.map(async () => [await freePort(), await freePort()]));
  const nodes = hosts.map(({ address, wrapper }, id) => {
    const folder = path.join(root, `broker-${id}`);
    const [port, controllerPort] = ports[id];
    const listeners = `PLAIN://${address}:${port}${secure ? `,SECURE://${secure.client.brokers}` : ""}`;
    const settings = {
      "process.roles": "broker,controller",
      "node.id": id,
      "controller.quorum.voters": hosts.map((host, i) => `${i}@${host.address}:${ports[i][1]}`).join(),
      "controller.listener.names": "CONTROLLER",
      listeners: `${listeners},CONTROLLER://${address}:${controllerPort}`,
      "advertised.listeners": listeners,
      "listener.security.protocol.map": "PLAIN:PLAINTEXT,CONTROLLER:PLAINTEXT,SECURE:SASL_SSL",
      "inter.broker.listener.name": "PLAIN",
      "log.dirs": path.join(folder, "data"),
      "auto.create.topics.enable": false,
      "offsets.topic.replication.factor": hosts.length,
      "offsets.topic.num.partitions": 1,
      "group.initial.rebalance.delay.ms": 0,
      "num.network.threads": 1,
      "num.io.threads": 2,
      "log.cleaner.dedupe.buffer.size": 1 << 21,
      "log.index.size.max.bytes": 1 << 16,
      // What is trimmed leaves the disk within a second, not five minutes.
      "log.initial.task.delay.ms": 0,
      "log.retention.check.interval.ms": 500,
      "log.segment.delete.delay.ms": 100,
      ...secure?.settings,
    };
    fs.mkdirSync(path.join(folder, "data"), { recursive: true });
    writeProperties(path.join(folder, "server.properties"), settings);
    // All that Kafka's own tool for formatting must write, without the start of a second JVM.
    writeProperties(path.join(folder, "data", "meta.properties"), { version: 1, "cluster.id": clusterId, "node.id": id });
    const flags = [`-Xmx${heapMegabytes}m`, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"];
    const quiet = "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn";
    const command = [...wrapper, java, ...flags, quiet, "-cp", classPath, "kafka.Kafka", "server.properties"];
    return new Peer(folder, command, () => brokerAnswers(address, port));
  });
  const stop = async () => void (await Promise.all(nodes.map((node) => node.stop())));
  await Promise.all(nodes.map((node) => node.start())).catch(async (error) => {
    await stop();
    throw error;
  });
  const brokers = hosts.map((host, i) => `${host.address}:${ports[i][0]}`).join();
  return { brokers, nodes, secure: secure?.client, stop };
}

export function writeProperties(file: string, settings: Record<string, unknown>): void {
  const lines = Object.entries(settings).map(([name, value]) => `${name}=${String(value)}\n`);
  fs.writeFileSync(file, lines.join(""));
}

export interface S3 {
  /** Of a bucket that exists, for --s3-url. */
  url: string;
  /** The keys, without which it refuses every request. */
  env: Record<string, string>;
  /** The same bucket's objects over plain HTTP, for a test to read, damage or delete them. */
  backDoor: string;
  peer: Peer;
  stop(): Promise<void>;
}

export async function startS3(folder: string, { address, wrapper }: Host = loopback): Promise<S3> {
  const [weed] = await install("s3");
  fs.mkdirSync(folder, { recursive: true });
  const env = { AWS_ACCESS_KEY_ID: "codelore", AWS_SECRET_ACCESS_KEY: randomBytes(16).toString("hex") };
  const credentials = [{ accessKey: env.AWS_ACCESS_KEY_ID, secretKey: env.AWS_SECRET_ACCESS_KEY }];
  const identities = [{ name: "codelore", credentials, actions: ["Read", "Write", "List"] }];
  fs.writeFileSync(path.join(folder, "s3.json"), JSON.stringify({ identities }));
  const flags = [`-ip=${address}`, "-dir=.", "-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-master.telemetry=false"];
  flags.push("-master.volumeSizeLimitMB=1000", "-volume.max=64", "-volume.minFreeSpace=100MiB");
  const urls: Record<string, string> = {};
  for (const part of ["master", "volume", "filer", "s3"]) {
    const port = await freePort();
    flags.push(`-${part}.port=${port}`, `-${part}.port.grpc=${await freePort()}`);
    urls[part] = `http://${address}:${port}`;
  }
  const backDoor = `${urls.filer}/buckets/checkpoints`;
  // The first write makes the bucket, and shows that there is somewhere to write to.
  const peer = new Peer(folder, [...wrapper, weed, "server", ...flags], async () => {
    const written = await fetch(`${backDoor}/probe`, { method: "PUT", body: "probe" });
    return written.ok && (await fetch(`${urls.s3}/checkpoints/probe`)).status === 403;
  });
  await peer.start();
  return { url: `${urls.s3}/checkpoints`, env, backDoor, peer, stop: () => peer.stop() };
}
