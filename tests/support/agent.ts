// The official MCP clients of both eras, connected to the real binary.
import assert from "node:assert/strict";
import { Client as StatelessClient } from "@modelcontextprotocol/client";
import { StdioClientTransport as StatelessTransport } from "@modelcontextprotocol/client/stdio";
import { Client as HandshakeClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as HandshakeTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { binary, type Sandbox } from "./sandbox.ts";

export type Era = "handshake" | "stateless";
type Arguments = Record<string, unknown>;

export class Agent {
  readonly client: HandshakeClient | StatelessClient;

  private constructor(client: HandshakeClient | StatelessClient) {
    this.client = client;
  }

  static async start(box: Sandbox, era: Era = "handshake", flags: string[] = []): Promise<Agent> {
    const server = { command: binary, args: ["mcp", ...flags], cwd: box.project, env: box.env };
    const info = { name: "test", version: "1" };
    if (era === "handshake") {
      const client = new HandshakeClient(info);
      box.beforeStop(() => client.close());
      await client.connect(new HandshakeTransport(server));
      return new Agent(client);
    }
    const client = new StatelessClient(info, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
    box.beforeStop(() => client.close());
    await client.connect(new StatelessTransport(server));
    return new Agent(client);
  }

  async call(name: string, args: Arguments): Promise<{ text: string; isError: boolean }> {
    const result = await this.client.callTool({ name, arguments: args });
    const [{ text }] = result.content as { text: string }[];
    return { text, isError: result.isError === true };
  }

  /** The text of a call that must succeed. */
  async ask(name: string, args: Arguments): Promise<string> {
    const { text, isError } = await this.call(name, args);
    assert.ok(!isError, text);
    return text;
  }

  callers(symbol: string, more: Arguments = {}): Promise<string> {
    return this.ask("relations", { symbol, direction: "callers", ...more });
  }

  async assertRefused(name: string, args: Arguments, message: RegExp): Promise<void> {
    const { text, isError } = await this.call(name, args);
    assert.match(text, message);
    assert.ok(isError, text);
  }
}
