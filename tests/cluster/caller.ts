// gRPC calls to one process, over a connection that is made anew when the process has restarted.
import assert from "node:assert/strict";
import type { JsonObject } from "@bufbuild/protobuf";
import { GrpcClient, type Reply } from "../access/grpc.ts";
import type { ServerProcess } from "../support/server_process.ts";

type Headers = Record<string, string>;

export class Caller {
  private readonly process: ServerProcess;
  private readonly port: "grpc" | "inner";
  private readonly headers: Headers;
  private connection?: { pid: number; client: Promise<GrpcClient> };

  constructor(process: ServerProcess, port: "grpc" | "inner", headers: Headers) {
    this.process = process;
    this.port = port;
    this.headers = headers;
  }

  async call(method: string, request: JsonObject, more: Headers = {}): Promise<Reply> {
    if (this.connection?.pid !== this.process.pid) {
      this.close();
      const client = GrpcClient.connect(this.process.addresses[this.port] ?? "", this.headers);
      this.connection = { pid: this.process.pid, client };
    }
    try {
      const client = await this.connection.client;
      return await client.call(method, request, { "grpc-timeout": "100S", ...this.headers, ...more });
    } catch (error) {
      this.close();
      return { code: "UNAVAILABLE", error: String(error), messages: [], trailers: {} };
    }
  }

  /** The answer of a call that must succeed. */
  async ask<T>(method: string, request: JsonObject, more: Headers = {}): Promise<T> {
    const { code, error, messages } = await this.call(method, request, more);
    assert.equal(code, "OK", `${method}: ${code} ${error}`);
    return messages[0] as T;
  }

  close(): void {
    this.connection?.client.then((client) => client.close()).catch(() => {});
    this.connection = undefined;
  }
}
