// A git host on loopback: real repositories, served by `git http-backend` over smart HTTP.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as http from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import * as path from "node:path";
import type { Files } from "./sandbox.ts";

const gitEnv = { PATH: process.env.PATH ?? "", GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_GLOBAL: "/dev/null" };

export class OriginRepository {
  /** A working tree, whose branches the origin serves. */
  readonly folder: string;
  readonly url: string;
  /** "USER:PASSWORD" that each request must have. */
  credentials?: string;
  /** "fail" answers 500. "hang" does not answer until the behaviour changes. */
  behaviour: "serve" | "fail" | "hang" = "serve";
  /** How many requests have come. */
  requests = 0;

  constructor(folder: string, url: string) {
    this.folder = folder;
    this.url = url;
    fs.mkdirSync(folder, { recursive: true });
    this.git(["init", "-b", "main"]);
  }

  git(args: string[], env: Record<string, string> = {}): string {
    const author = ["-c", "user.name=Ada", "-c", "user.email=ada@example.com"];
    const options = { cwd: this.folder, env: { ...gitEnv, ...env }, encoding: "utf8", stdio: "pipe" } as const;
    return execFileSync("git", [...author, ...args], options).trim();
  }

  /** Commits to the branch that is checked out, and gives the commit's id. null deletes a file. */
  commit(files: Record<string, Files[string] | null>, subject = "Change", date = new Date().toISOString()): string {
    for (const [name, content] of Object.entries(files)) {
      const file = path.join(this.folder, name);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      if (content === null) fs.rmSync(file);
      else fs.writeFileSync(file, content);
    }
    this.git(["add", "-A"]);
    this.git(["commit", "--allow-empty", "-m", subject], { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
    return this.git(["rev-parse", "HEAD"]);
  }

  /** Clones it into an empty folder, whose remote is then `url`. */
  cloneInto(folder: string): void {
    this.git(["clone", this.folder, folder]);
    this.git(["-C", folder, "remote", "set-url", "origin", this.url]);
  }
}

export class Origin {
  private readonly root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "codelore-origin-")));
  private readonly repositories = new Map<string, OriginRepository>();
  private readonly server = http.createServer((request, response) => this.answer(request, response));

  static async start(): Promise<Origin> {
    const origin = new Origin();
    await once(origin.server.listen(0, "127.0.0.1"), "listening");
    return origin;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** A repository at URL/NAME.git, with one commit on main. The name may have slashes. */
  create(name: string, files: Files): OriginRepository {
    const repository = new OriginRepository(path.join(this.root, `${name}.git`), `${this.url}/${name}.git`);
    repository.commit(files, "First");
    this.repositories.set(`/${name}.git`, repository);
    return repository;
  }

  stop(): void {
    this.server.close();
    this.server.closeAllConnections();
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  }

  private answer(request: http.IncomingMessage, response: http.ServerResponse): void {
    const url = new URL(request.url ?? "", this.url);
    const repository = this.repositories.get(url.pathname.replace(/\.git\/.*/, ".git"));
    if (!repository) return void response.writeHead(404).end();
    repository.requests++;
    const expected = repository.credentials && `Basic ${Buffer.from(repository.credentials).toString("base64")}`;
    if (expected && request.headers.authorization !== expected) {
      return void response.writeHead(401, { "www-authenticate": 'Basic realm="origin"' }).end();
    }
    const serve = (): void => {
      if (request.socket.destroyed) return;
      if (repository.behaviour === "hang") setTimeout(serve, 20);
      else if (repository.behaviour === "fail") response.writeHead(500).end();
      else this.runBackend(url, request, response);
    };
    serve();
  }

  private runBackend(url: URL, request: http.IncomingMessage, response: http.ServerResponse): void {
    const backend = spawn("git", ["http-backend"], {
      stdio: ["pipe", "pipe", "ignore"],
      env: {
        ...gitEnv,
        GIT_PROJECT_ROOT: this.root,
        GIT_HTTP_EXPORT_ALL: "1",
        GIT_PROTOCOL: String(request.headers["git-protocol"] ?? ""),
        PATH_INFO: url.pathname,
        QUERY_STRING: url.search.slice(1),
        REQUEST_METHOD: request.method ?? "GET",
        CONTENT_TYPE: request.headers["content-type"] ?? "",
        HTTP_CONTENT_ENCODING: request.headers["content-encoding"] ?? "",
      },
    });
    request.pipe(backend.stdin.on("error", () => {}));
    const pieces: Buffer[] = [];
    backend.stdout.on("data", (piece: Buffer) => pieces.push(piece));
    backend.on("close", () => {
      const output = Buffer.concat(pieces);
      const end = output.indexOf("\r\n\r\n");
      if (end < 0) return void response.writeHead(500).end();
      const lines = output.subarray(0, end).toString().split("\r\n");
      const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ") as [string, string]));
      response.writeHead(parseInt(Status), headers).end(output.subarray(end + 4));
    });
  }
}
