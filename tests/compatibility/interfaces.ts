// All that a release promises to programs: read from this build, compared with a release's, and recorded.
import * as fs from "node:fs";
import * as path from "node:path";
import { GrpcClient } from "../access/grpc.ts";
import { TeamServer } from "../support/server.ts";
import { commandBreaks, type Commands, readCommands } from "./commands.ts";
import { compileProtos, projectProtos, protoBreaks, type Protos } from "./protos.ts";
import { type OpenApi, routeBreaks } from "./routes.ts";
import { readToolSets, toolBreaks, type ToolSets } from "./tools.ts";

/** Each is a file NAME.json of a release. */
export interface Described {
  commands: Commands;
  openapi: OpenApi;
  /** Those that the public port serves, as "GraphService.Explore". */
  rpcs: string[];
  tools: ToolSets;
}

export interface Interfaces extends Described {
  protos: Protos;
}

export const releasedFolder = path.join(import.meta.dirname, "released");
const DESCRIBED = ["commands", "openapi", "rpcs", "tools"] as const;
const PROTOS = "protos.binpb";

// Without a token none of them runs. A public one asks for the token, and an inner one is not there.
async function readPublicRpcs(server: TeamServer): Promise<string[]> {
  const client = await GrpcClient.connect(server.grpcAddress, { authorization: `Bearer ${server.adminToken}` });
  const served: string[] = [];
  for (const name of client.listed) {
    const call = client.open(name);
    call.send(new Uint8Array());
    call.end();
    if ((await call.reply).code !== "UNIMPLEMENTED") served.push(name);
  }
  client.close();
  return served.sort();
}

export async function readInterfaces(): Promise<Interfaces> {
  const server = await TeamServer.start();
  try {
    return {
      commands: await readCommands(),
      openapi: (await (await server.fetch("/api/v1/openapi.json")).json()) as OpenApi,
      rpcs: await readPublicRpcs(server),
      tools: await readToolSets(server),
      protos: projectProtos(),
    };
  } finally {
    await server.stop();
  }
}

export function readReleased(folder: string): Described {
  const entries = DESCRIBED.map((name) => [name, JSON.parse(fs.readFileSync(path.join(folder, `${name}.json`), "utf8"))]);
  return Object.fromEntries(entries) as Described;
}

export function describedBreaks(released: Described, present: Described): string[] {
  return [
    ...commandBreaks(released.commands, present.commands),
    ...routeBreaks(released.openapi, present.openapi),
    ...released.rpcs.filter((name) => !present.rpcs.includes(name)).map((name) => `${name} is no longer public`),
    ...toolBreaks(released.tools, present.tools),
  ];
}

/** What would stop working for a program that was written for the release in `folder`. */
export function breaksSince(folder: string, present: Interfaces): string[] {
  const protos = protoBreaks(fs.readFileSync(path.join(folder, PROTOS)), present.protos);
  return [...protos, ...describedBreaks(readReleased(folder), present)];
}

/** Records `present` as the release in `folder`. If it breaks the one that is there, gives the breaks and writes nothing. */
export function freezeInterfaces(folder: string, present: Interfaces): string[] {
  const breaks = fs.existsSync(folder) ? breaksSince(folder, present) : [];
  if (breaks.length > 0) return breaks;
  const protos = compileProtos(present.protos);
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, PROTOS), protos);
  for (const name of DESCRIBED) fs.writeFileSync(path.join(folder, `${name}.json`), `${JSON.stringify(present[name], null, 1)}\n`);
  return [];
}
