// Hosts in network namespaces of their own, joined by a bridge in this process's namespace.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { networkInterfaces } from "node:os";
import type { Host } from "../../tests/cluster/peers.ts";

function ip(host: Host | undefined, words: string): void {
  const [program, ...rest] = [...(host?.wrapper ?? []), "ip", ...words.split(" ")];
  execFileSync(program, rest, { env: { PATH: `${process.env.PATH}:/usr/sbin:/sbin` } });
}

export class Network {
  private readonly links = new Map<Host, string>();

  constructor() {
    if (Object.keys(networkInterfaces()).length > 0) throw new Error("this must run in a new network namespace");
    ip(undefined, "link set lo up");
    ip(undefined, "link add name switch type bridge");
    ip(undefined, "address add 10.77.0.1/24 dev switch");
    ip(undefined, "link set switch up");
  }

  async addHost(): Promise<Host> {
    // The namespace lives as long as this child, which ends with its input.
    const keeper = spawn("unshare", ["--net", "sh", "-c", "echo; exec cat"], { stdio: ["pipe", "pipe", "inherit"] });
    await once(keeper.stdout, "data");
    const number = this.links.size + 2;
    // With a session of its own, a host gets a share of the CPU of its own, as a machine would.
    const host = { address: `10.77.0.${number}`, wrapper: ["setsid", "nsenter", `--net=/proc/${keeper.pid}/ns/net`] };
    const link = `host${number}`;
    ip(undefined, `link add name ${link} type veth peer name eth0 netns ${keeper.pid}`);
    ip(undefined, `link set ${link} master switch up`);
    ip(host, `address add ${host.address}/24 dev eth0`);
    ip(host, "link set eth0 up");
    ip(host, "link set lo up");
    this.links.set(host, link);
    return host;
  }

  /** Packets to and from the hosts vanish, until the result is called. */
  isolate(hosts: Host[]): () => void {
    const links = hosts.map((host) => this.links.get(host));
    for (const link of links) ip(undefined, `link set ${link} nomaster`);
    return () => links.forEach((link) => ip(undefined, `link set ${link} master switch`));
  }

  /** The same between two groups only. Each host sends the other group's packets to an address that nobody has. */
  separate(left: Host[], right: Host[]): () => void {
    const pairs = left.flatMap((one) => right.flatMap((other) => [[one, other], [other, one]]));
    for (const [from, to] of pairs) ip(from, `neighbour replace ${to.address} lladdr 02:00:00:00:00:01 dev eth0 nud permanent`);
    return () => pairs.forEach(([from, to]) => ip(from, `neighbour delete ${to.address} dev eth0`));
  }
}
