// A team server for a test file, in one process or four, with a git origin that it may fetch from.
//
//   const server = await TeamServer.start();
//   after(() => server.stop());
//   await server.addRepository("shop", shop);
//   await server.askTool("search", { action: "find", query: "Cart", repo: "shop" });
//
// With CODELORE_TEST_LOG=1 the server's log is shown.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { Origin, type OriginRepository } from "./origin.ts";
import { binary, type Files, type Outcome, sanitizerOptions } from "./sandbox.ts";
import { freePort, ServerProcess } from "./server_process.ts";

export { until } from "./server_process.ts";

export const services = ["knowledge", "graph", "ingest", "mcp"] as const;
export type Service = (typeof services)[number];
type Variables = Record<string, string>;

export interface ServerOptions {
  /** Each service in a process of its own, with a data folder of its own. */
  split?: boolean;
  /** For every process. */
  flags?: string[];
  env?: Variables;
}

export interface ToolAnswer {
  /** Of HTTP. */
  status: number;
  /** The answer, or whatever error came in its place. */
  text: string;
  isError: boolean;
}

export class TeamServer {
  readonly root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "codelore-server-")));
  readonly adminToken = "the-admin-token-of-this-test";
  readonly innerSecret = "the-secret-between-the-services";
  readonly webhookSecret = "the-webhook-secret";
  readonly origin: Origin;
  /** Unless the server is split, all four are one. */
  readonly process: Record<Service, ServerProcess>;
  /** More variables for the commands of `run`, such as CODELORE_SERVER_CA. */
  readonly clientEnv: Variables = {};

  private constructor(origin: Origin, options: ServerOptions, innerPorts: number[]) {
    this.origin = origin;
    const make = (service: string, more: Variables = {}) =>
      new ServerProcess(["--service", service, ...(options.flags ?? [])], {
        ...this.homeOf(service),
        CODELORE_ADMIN_TOKEN: this.adminToken,
        CODELORE_WEBHOOK_SECRET: this.webhookSecret,
        CODELORE_ALLOWED_GIT_HOSTS: origin.url,
        CODELORE_INDEX_NICENESS: "0",
        ...more,
        ...options.env,
      });
    const inner: Variables = { CODELORE_INNER_SECRET: this.innerSecret };
    services.forEach((name, i) => (inner[`CODELORE_${name.toUpperCase()}_ADDRESS`] = `127.0.0.1:${innerPorts[i]}`));
    const all = make("all");
    const processes = services.map((name, i) => [
      name,
      options.split ? make(name, { ...inner, CODELORE_INNER_ADDRESS: String(innerPorts[i]) }) : all,
    ]);
    this.process = Object.fromEntries(processes) as Record<Service, ServerProcess>;
  }

  /** One that has not started yet, so that a test can change its processes' flags or data first. */
  static async prepare(options: ServerOptions = {}): Promise<TeamServer> {
    return new TeamServer(await Origin.start(), options, await Promise.all(services.map(freePort)));
  }

  static async start(options: ServerOptions = {}): Promise<TeamServer> {
    const server = await TeamServer.prepare(options);
    try {
      await server.start();
    } catch (error) {
      await server.stop();
      throw error;
    }
    return server;
  }

  get processes(): ServerProcess[] {
    return [...new Set(Object.values(this.process))];
  }

  /** The HTTP front door, as for --server. */
  get url(): string {
    const { flags, env, addresses } = this.process.mcp;
    return `${flags.includes("--tls-cert") || env.CODELORE_TLS_CERT ? "https" : "http"}://${addresses.http}`;
  }

  /** "127.0.0.1:PORT" of the public gRPC port. */
  get grpcAddress(): string {
    return this.process.mcp.addresses.grpc ?? "";
  }

  dataFolder(service: Service): string {
    return this.process[service].env.CODELORE_DATA_DIR;
  }

  /** Starts all processes, or the one that was stopped, and waits until all reach each other. */
  async start(service?: Service): Promise<void> {
    // A process that had not seen the service go would seem to reach it while it is still reconnecting.
    if (service) await Promise.all(this.processes.map((each) => each.untilDisconnectedFrom(service)));
    await Promise.all((service ? [this.process[service]] : this.processes).map((each) => each.start()));
    await Promise.all(this.processes.map((each) => each.untilConnected()));
  }

  /** Kills all processes, and deletes their data. */
  async stop(): Promise<void> {
    await Promise.all(this.processes.map((each) => each.stop("SIGKILL")));
    this.origin.stop();
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  }

  /** What makes commands ask this server: `Object.assign(box.env, server.variables())`. */
  variables(token = this.adminToken): Variables {
    return { CODELORE_SERVER: this.url, CODELORE_TOKEN: token, ...this.clientEnv };
  }

  /** Runs a command outside any project, by default as the admin. */
  run(args: string[], env: Variables = this.variables()): Promise<Outcome> {
    const options = { cwd: this.root, env: { ...this.homeOf("client"), ...env }, maxBuffer: 1 << 28 };
    return new Promise((resolve) => {
      const child = execFile(binary, args, options, (_, stdout, stderr) =>
        resolve({ code: child.exitCode, stdout, stderr }),
      );
      child.stdin?.end();
    });
  }

  /** The output of an admin's command that must succeed. */
  async ask(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.run(args);
    assert.equal(code, 0, `codelore ${args.join(" ")}: ${stderr}`);
    return stdout;
  }

  async json<T>(...args: string[]): Promise<T> {
    return JSON.parse(await this.ask(...args, "--json")) as T;
  }

  /** Makes a repository at the origin, and waits until the server has indexed it under that name. */
  async addRepository(name: string, files: Files): Promise<OriginRepository> {
    const repository = this.origin.create(name, files);
    await this.ask("repo", "add", repository.url, "--name", name, "--wait");
    return repository;
  }

  /** A request to the HTTP front door, by default with the admin's token. */
  fetch(route: string, init: RequestInit & { headers?: Variables } = {}, token = this.adminToken): Promise<Response> {
    const authorization: Variables = token ? { authorization: `Bearer ${token}` } : {};
    return fetch(this.url + route, { ...init, headers: { ...authorization, ...init.headers } });
  }

  /** One MCP tool call over HTTP. */
  async callTool(name: string, args: object, token = this.adminToken, more: Variables = {}): Promise<ToolAnswer> {
    const headers = { "content-type": "application/json", accept: "application/json, text/event-stream", ...more };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } });
    const response = await this.fetch("/mcp", { method: "POST", headers, body }, token);
    const text = await response.text();
    const { result } = JSON.parse(text) as { result?: { content: { text: string }[]; isError?: boolean } };
    return { status: response.status, text: result?.content[0].text ?? text, isError: !result || !!result.isError };
  }

  /** The text of a tool call that must succeed. */
  async askTool(name: string, args: object, token = this.adminToken): Promise<string> {
    const { text, isError } = await this.callTool(name, args, token);
    assert.ok(!isError, text);
    return text;
  }

  private homeOf(name: string): Variables {
    const data = path.join(this.root, `data-${name}`);
    const places = { PATH: process.env.PATH ?? "", HOME: this.root, CODELORE_DATA_DIR: data };
    return { ...places, GIT_CONFIG_NOSYSTEM: "1", ...sanitizerOptions };
  }
}
