// What the tests of the HTTP side share.
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as http from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { binary, type Sandbox } from "../support/sandbox.ts";

export interface Reply {
  status: number;
  headers: http.IncomingHttpHeaders;
  body: string;
}

/** Unlike fetch, it sends any header, such as Host. */
export async function send(url: string, options: http.RequestOptions = {}, body?: string): Promise<Reply> {
  const request = http.request(url, { agent: false, ...options }).end(body);
  const [response] = (await once(request, "response")) as [http.IncomingMessage];
  return { status: response.statusCode ?? 0, headers: response.headers, body: await text(response) };
}

export async function listen(handler: http.RequestListener): Promise<{ url: string; close: () => void }> {
  const server = http.createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, close: () => server.close().closeAllConnections() };
}

/** Web pages that do not arrive until the test says so. Adding one is a tool call of any length. */
export class SlowPages {
  readonly waiting = new Map<string, http.ServerResponse>();
  url = "";
  close = (): void => {};

  static async start(): Promise<SlowPages> {
    const pages = new SlowPages();
    const server = await listen((request, response) => {
      const name = request.url?.slice(1) ?? "";
      pages.waiting.set(name, response);
      response.on("close", () => pages.waiting.delete(name));
    });
    return Object.assign(pages, server);
  }

  call(name: string): { name: string; arguments: Record<string, unknown> } {
    return { name: "knowledge", arguments: { action: "add", input: `${this.url}/${name}` } };
  }

  release(name: string): void {
    this.waiting.get(name)?.end(`We chose Redis for ${name}.`);
  }
}

export interface LocalUi {
  /** With the token. */
  url: string;
  origin: string;
  token: string;
  /** Gives the exit status. */
  stop(): Promise<number | null>;
}

export async function startUi(box: Sandbox, ...flags: string[]): Promise<LocalUi> {
  const child = spawn(binary, ["ui", "--json", ...flags], {
    cwd: box.project,
    env: box.env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(child, "exit").then(([code]) => code as number | null);
  const stop = () => (child.kill("SIGINT"), ended);
  box.beforeStop(stop);
  for await (const line of createInterface(child.stdout)) {
    const { url, token } = JSON.parse(line) as { url: string; token: string };
    return { url, token, origin: new URL(url).origin, stop };
  }
  throw new Error("codelore ui printed no address");
}
