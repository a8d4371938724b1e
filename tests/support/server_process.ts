// One `codelore serve`, which a test can kill and start again on the same ports and data.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { binary } from "./sandbox.ts";

export type LogLine = Record<string, string | number | undefined> & { message: string };
type Port = "http" | "grpc" | "inner" | "status";

/** Polls until `probe` gives something truthy and throws nothing, and gives that. */
export async function until<T>(what: string, probe: () => T | Promise<T>, seconds = 120): Promise<NonNullable<T>> {
  let cause: unknown;
  for (const deadline = Date.now() + 1000 * seconds; Date.now() < deadline; await sleep(25)) {
    try {
      const result = await probe();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`timed out waiting for ${what}`, { cause });
}

const givenPorts = new Set<number>();

/** From below the range in which the system picks ports, so that it stays free while its server restarts. */
export async function freePort(): Promise<number> {
  for (;;) {
    const server = createServer().listen(10_000 + Math.floor(Math.random() * 22_000), "127.0.0.1");
    try {
      await once(server, "listening");
    } catch {
      continue;
    }
    const { port } = server.address() as AddressInfo;
    await once(server.close(), "close");
    if (givenPorts.has(port)) continue;
    givenPorts.add(port);
    return port;
  }
}

export class ServerProcess {
  /** The arguments after "serve", the variables, and words to run it under. A restart reads them anew. */
  flags: string[];
  readonly env: Record<string, string>;
  wrapper: string[] = [];
  /** Of all its runs. A line that is no JSON has only a message. */
  readonly log: LogLine[] = [];
  /** "HOST:PORT" of each port that it has opened. */
  readonly addresses: Partial<Record<Port, string>> = {};
  private child?: ChildProcess;
  private ended: Promise<number | null> = Promise.resolve(null);

  constructor(flags: string[], env: Record<string, string>) {
    this.flags = flags;
    this.env = env;
  }

  get pid(): number {
    return this.child?.pid ?? 0;
  }

  /** Settles once it listens, which may be before it is ready. */
  async start(): Promise<void> {
    for (const port of ["http", "grpc", "inner", "status"] as const) {
      this.env[`CODELORE_${port.toUpperCase()}_ADDRESS`] ??= String(await freePort());
    }
    const [program, ...words] = [...this.wrapper, binary, "serve", ...this.flags];
    const child = spawn(program, words, { env: this.env, stdio: ["ignore", "ignore", "pipe"] });
    const killChild = () => child.kill("SIGKILL");
    process.once("exit", killChild);
    this.child = child;
    this.ended = once(child, "close").then(([code]) => (process.off("exit", killChild), code as number | null));
    await new Promise<void>((resolve, reject) => {
      createInterface(child.stderr).on("line", (text) => {
        const line = text.startsWith("{") ? (JSON.parse(text) as LogLine) : { message: text };
        if (process.env.CODELORE_TEST_LOG) console.error(text);
        this.log.push(line);
        if (line.message !== "listening") return;
        for (const port of ["http", "grpc", "inner", "status"] as const) this.addresses[port] = String(line[port]);
        resolve();
      });
      const failure = (code: number | null) => new Error(`serve ended with ${code}: ${this.log.at(-1)?.message}`);
      this.ended.then((code) => reject(failure(code)), reject);
    });
  }

  /** Sends a signal, and gives the exit status. */
  stop(signal: NodeJS.Signals = "SIGTERM"): Promise<number | null> {
    this.child?.kill(signal);
    return this.ended;
  }

  /** A request to the status port. */
  status(path: string): Promise<Response> {
    return fetch(`http://${this.addresses.status}${path}`, { headers: { connection: "close" } });
  }

  async metrics(): Promise<string> {
    return (await this.status("/metrics")).text();
  }

  /** The sum of the series of that name that have these labels; undefined if there are none. */
  async metric(name: string, labels: Record<string, string> = {}): Promise<number | undefined> {
    const values = (await this.metrics())
      .split("\n")
      .filter((line) => line.startsWith(`${name}{`) || line.startsWith(`${name} `))
      .filter((line) => Object.entries(labels).every(([label, value]) => line.includes(`${label}="${value}"`)))
      .map((line) => Number(line.slice(line.lastIndexOf(" "))));
    return values.length > 0 ? values.reduce((sum, value) => sum + value) : undefined;
  }

  /** Until it knows that it cannot reach that service. At once if it is stopped or does not call it. */
  async untilDisconnectedFrom(peer: string): Promise<void> {
    if (this.child?.exitCode !== null || this.child.signalCode !== null) return;
    await until(`${peer} to be missed`, async () => !(await this.metric("codelore_peer_up", { peer })));
  }

  /** Until it is ready and reaches every service that it calls. */
  async untilConnected(): Promise<void> {
    await until("the server to be ready", async () => {
      const metrics = await this.metrics();
      return /^codelore_ready 1$/m.test(metrics) && !/^codelore_peer_up\S* 0$/m.test(metrics);
    });
  }
}
