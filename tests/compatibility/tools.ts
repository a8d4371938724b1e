// The tools of every set, as an MCP client gets them, and what a change to them breaks.
import assert from "node:assert/strict";
import type { TeamServer } from "../support/server.ts";
import { type Schema, schemaBreaks } from "./schemas.ts";

export interface Tool {
  inputSchema: Schema;
  annotations: Record<string, boolean>;
}

/** By set, then by name. */
export type ToolSets = Record<string, Record<string, Tool>>;

// A client may run a tool unasked for as long as it has these.
const REASSURING = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };

export async function readToolSets(server: TeamServer): Promise<ToolSets> {
  const refusal = await (await server.fetch("/api/v1/tools?sets=unknown")).text();
  const names = /the sets are ([\w, ]+)/.exec(refusal)?.[1].split(", ");
  assert.ok(names, refusal);
  const sets: ToolSets = {};
  for (const set of names) {
    const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });
    const response = await server.fetch(`/mcp?tools=${set}`, { method: "POST", headers, body });
    const { result } = (await response.json()) as { result: { tools: (Tool & { name: string })[] } };
    sets[set] = Object.fromEntries(result.tools.map(({ name, inputSchema, annotations }) => [name, { inputSchema, annotations }]));
  }
  return sets;
}

export function* toolBreaks(released: ToolSets, present: ToolSets): Generator<string> {
  for (const [set, tools] of Object.entries(released)) {
    for (const [name, before] of Object.entries(tools)) {
      const now = present[set]?.[name];
      if (!now) {
        yield `the tool ${name} is gone from the set ${set}`;
        continue;
      }
      yield* schemaBreaks(name, "input", before.inputSchema, now.inputSchema);
      for (const [hint, value] of Object.entries(REASSURING)) {
        if (before.annotations[hint] === value && now.annotations[hint] !== value) yield `${name}: ${hint} is no longer ${value}`;
      }
    }
  }
}
