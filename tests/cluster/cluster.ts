// A cluster of real processes: shards of graph and of knowledge, behind one ingest and one mcp process.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { TeamServer } from "../support/server.ts";
import { freePort, ServerProcess, until } from "../support/server_process.ts";
import { Caller } from "./caller.ts";
import { type Host, loopback, type S3 } from "./peers.ts";

export const roles = ["graph", "knowledge"] as const;
export type Role = (typeof roles)[number];
type Variables = Record<string, string>;

export interface ClusterOptions {
  brokers: string;
  s3: S3;
  /** Of its topics, and in the bucket. */
  prefix: string;
  shards: number;
  replicas: number;
  /** For every process. */
  env?: Variables;
  /** So many processes a role have addresses, for a cluster that is to grow. */
  room?: number;
  hostOf?: (role: Role, ordinal: number) => Host;
}

/** As in proto/v1/cluster.proto. */
export interface PartitionReplica {
  log: string;
  partition?: number;
  state: string;
  problem?: string;
  position?: string;
  leads?: boolean;
  digest?: string;
}

/** A graph or knowledge process. */
export class Pod extends ServerProcess {
  readonly inner: Caller;

  constructor(role: Role, env: Variables, host: Host) {
    super(["--service", role], env);
    this.wrapper = host.wrapper;
    this.inner = new Caller(this, "inner", { "x-codelore-secret": env.CODELORE_INNER_SECRET });
  }

  async describe(withDigests = false): Promise<PartitionReplica[]> {
    const method = "ClusterService.DescribeShard";
    return (await this.inner.ask<{ replicas: PartitionReplica[] }>(method, { withDigests })).replicas;
  }

  /** Undefined if another shard has the repository. */
  async catchUp(repository: string): Promise<PartitionReplica | undefined> {
    const { code, error, messages } = await this.inner.call("ClusterService.CatchUp", { repository });
    assert.match(code, /^(OK|NOT_FOUND)$/, error);
    return (messages[0] as { replica?: PartitionReplica } | undefined)?.replica;
  }

  wipe(): void {
    fs.rmSync(this.env.CODELORE_DATA_DIR, { recursive: true, force: true });
  }

  said(pattern: RegExp): boolean {
    return this.log.some((line) => pattern.test(line.message));
  }
}

async function untilRouted(router: ServerProcess, pods: Pod[]): Promise<void> {
  const down = pods.map((pod) => `codelore_router_member_up{member="${pod.env.CODELORE_INNER_ADDRESS}"} 0`);
  await until("a route to each pod", async () => {
    const metrics = await router.metrics();
    return !down.some((line) => metrics.includes(line));
  });
}

export class Cluster {
  /** The front door and ingest, with the means to use them. */
  readonly server: TeamServer;
  /** The public gRPC port, as the admin. */
  readonly door: Caller;
  readonly pods: Record<Role, Pod[]> = { graph: [], knowledge: [] };
  /** What names its Kafka topics and its bucket. */
  readonly env: Variables;
  private size: number;

  private constructor(server: TeamServer, env: Variables, size: number) {
    this.server = server;
    this.env = env;
    this.size = size;
    this.door = new Caller(server.process.mcp, "grpc", { authorization: `Bearer ${server.adminToken}` });
  }

  /** One that has not started yet. */
  static async prepare(options: ClusterOptions): Promise<Cluster> {
    const { shards, replicas, room = shards * replicas, hostOf = () => loopback } = options;
    const env = {
      CODELORE_KAFKA_BROKERS: options.brokers,
      CODELORE_KAFKA_TOPIC_PREFIX: options.prefix,
      CODELORE_PARTITIONS: "4",
      CODELORE_S3_URL: `${options.s3.url}/${options.prefix}`,
      ...options.s3.env,
      ...options.env,
    };
    const server = await TeamServer.prepare({ split: true, env });
    const cluster = new Cluster(server, env, shards * replicas);
    for (const role of roles) {
      for (let ordinal = 0; ordinal < room; ordinal++) {
        const host = hostOf(role, ordinal);
        const own = {
          CODELORE_DATA_DIR: path.join(server.root, `${role}-${ordinal}`),
          CODELORE_INNER_ADDRESS: `${host.address}:${await freePort()}`,
          CODELORE_STATUS_ADDRESS: `${host.address}:${await freePort()}`,
          CODELORE_SHARDS: String(shards),
          CODELORE_REPLICAS: String(replicas),
          CODELORE_ORDINAL: String(ordinal),
        };
        cluster.pods[role].push(new Pod(role, { ...server.process[role].env, ...own }, host));
      }
      server.process[role] = cluster.pods[role][0];
    }
    for (const role of roles) {
      const addresses = cluster.pods[role].map((pod) => pod.env.CODELORE_INNER_ADDRESS).join();
      for (const each of [...cluster.pods.graph, server.process.ingest, server.process.mcp]) {
        each.env[`CODELORE_${role.toUpperCase()}_ADDRESS`] = addresses;
      }
    }
    return cluster;
  }

  /** The pods that are meant to run. */
  running(role: Role): Pod[] {
    return this.pods[role].slice(0, this.size);
  }

  get processes(): ServerProcess[] {
    return [...roles.flatMap((role) => this.running(role)), this.server.process.ingest, this.server.process.mcp];
  }

  async start(): Promise<void> {
    await Promise.all(this.processes.map((each) => each.start()));
    await this.untilConnected();
  }

  /** Until every process is ready, and every router reaches its pods. */
  async untilConnected(): Promise<void> {
    const pods = roles.flatMap((role) => this.running(role));
    await Promise.all(this.processes.map((each) => each.untilConnected().then(() => untilRouted(each, pods))));
  }

  async kill(): Promise<void> {
    const all = [...this.pods.graph, ...this.pods.knowledge, ...this.server.processes];
    await Promise.all(all.map((each) => each.stop("SIGKILL")));
  }

  /** Kills all processes, and deletes their data. */
  async stop(): Promise<void> {
    await this.kill();
    for (const pod of [...this.pods.graph, ...this.pods.knowledge]) pod.inner.close();
    this.door.close();
    await this.server.stop();
  }

  /** The pods that hold a repository's partition, with the one that leads first. */
  async holdersOf(role: Role, repositoryId: string): Promise<Pod[]> {
    const holders: Pod[] = [];
    for (const pod of this.running(role)) {
      const replica = await pod.catchUp(repositoryId);
      if (replica) holders.splice(replica.leads ? 0 : holders.length, 0, pod);
    }
    return holders;
  }

  /** As a StatefulSet's rolling update does it: new pods first, then each old one from the top. */
  async reshard(shards: number, replicas: number, afterEach: () => Promise<void>): Promise<void> {
    const before = this.size;
    this.size = shards * replicas;
    for (let ordinal = Math.max(before, this.size) - 1; ordinal >= 0; ordinal--) {
      const pods = roles.map((role) => this.pods[role][ordinal]);
      await Promise.all(pods.map((pod) => pod.stop()));
      await afterEach();
      if (ordinal >= this.size) continue;
      for (const pod of pods) Object.assign(pod.env, { CODELORE_SHARDS: `${shards}`, CODELORE_REPLICAS: `${replicas}` });
      await Promise.all(pods.map((pod) => pod.start()));
      await Promise.all([this.server.process.ingest, this.server.process.mcp].map((each) => untilRouted(each, pods)));
    }
    await this.untilConnected();
  }

  /** Waits for a moment when all replicas of each partition are at one position, and compares their data. */
  async assertReplicasEqual(): Promise<number> {
    const pods = roles.flatMap((role) => this.running(role));
    const partitions = await until("replicas to be at one position", async () => {
      const replicas = (await Promise.all(pods.map((pod) => pod.describe(true)))).flat();
      const groups = new Map<string, PartitionReplica[]>();
      for (const replica of replicas) {
        const name = `${replica.log} ${replica.partition ?? 0}`;
        groups.set(name, [...(groups.get(name) ?? []), replica]);
      }
      return [...groups.values()].every((group) => group.every((each) => each.position === group[0].position)) && groups;
    });
    if (!partitions) throw new Error("no partitions");
    for (const [name, group] of partitions) {
      assert.equal(new Set(group.map((each) => each.digest)).size, 1, `the replicas of ${name} differ`);
    }
    return partitions.size;
  }
}
