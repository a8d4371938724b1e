// The server that the rights are tested on: two repositories, a private layer, and a token for each role.
import assert from "node:assert/strict";
import type { JsonObject } from "@bufbuild/protobuf";
import { type ServerOptions, TeamServer } from "../support/server.ts";
import { GrpcClient, type Reply } from "./grpc.ts";

/** In the order of how much they may do with "shop". */
export const GRANTS = {
  stranger: { repositories: "other", access: "ACCESS_ADMIN" },
  reader: { repositories: "shop*", access: "ACCESS_READ" },
  auditor: { repositories: "*", access: "ACCESS_READ" },
  writer: { repositories: "shop*", access: "ACCESS_WRITE" },
  admin: { repositories: "shop*", access: "ACCESS_ADMIN" },
  operator: { repositories: "*", access: "ACCESS_ADMIN" },
};
export type Role = keyof typeof GRANTS | "nobody";
export const ROLES = ["nobody", ...Object.keys(GRANTS)] as Role[];

/** "token": any valid one. "server": admin everywhere. "impossible": a server does it for nobody. */
export type Needs = "nothing" | "token" | "read" | "write" | "admin" | "server" | "impossible";
const FIRST_ALLOWED: Record<Needs, Role | undefined> = {
  nothing: "nobody",
  token: "stranger",
  read: "reader",
  write: "writer",
  admin: "admin",
  server: "operator",
  impossible: undefined,
};

export function allows(needs: Needs, role: Role): boolean {
  const first = FIRST_ALLOWED[needs];
  return first !== undefined && ROLES.indexOf(role) >= ROLES.indexOf(first);
}

/** Each is in one place only, so an answer that has it has read that place. */
export const SHOP_WORD = "zanzibar";
export const LAYER_WORD = "xylophone";

export const bearer = (token: string): Record<string, string> => (token ? { authorization: `Bearer ${token}` } : {});
export const base64 = (text: string): string => Buffer.from(text).toString("base64");

export function only<Message>(reply: Reply): Message {
  assert.equal(reply.code, "OK", reply.error);
  return reply.messages[0] as Message;
}

/** A server, and a client on its public gRPC port. */
export class Door {
  readonly server: TeamServer;
  readonly grpc: GrpcClient;

  protected constructor(server: TeamServer, grpc: GrpcClient) {
    this.server = server;
    this.grpc = grpc;
  }

  static async open(options: ServerOptions = {}): Promise<Door> {
    const server = await TeamServer.start(options);
    return new Door(server, await GrpcClient.connect(server.grpcAddress));
  }

  call(method: string, request: JsonObject | JsonObject[] = {}, token = this.server.adminToken): Promise<Reply> {
    return this.grpc.call(method, request, bearer(token));
  }

  async mint(principal: string, ...grants: JsonObject[]): Promise<string> {
    return only<{ secret: string }>(await this.call("AccessService.CreateToken", { principal, grants })).secret;
  }

  async close(): Promise<void> {
    this.grpc.close();
    await this.server.stop();
  }
}

export class World extends Door {
  readonly tokens = { nobody: "" } as Record<Role, string>;
  /** Of the one who has `layer`, and may write. */
  authorToken = "";
  shop = { id: "", snapshot: "", commit: "" };
  layer = "";
  spareUrl = "";

  static async make(): Promise<World> {
    const { server, grpc } = await Door.open({ split: true, flags: ["--tools", "default,codelens,search_code"] });
    const world = new World(server, grpc);
    try {
      await world.fill();
    } catch (error) {
      await world.close();
      throw error;
    }
    return world;
  }

  private async fill(): Promise<void> {
    const cart = (word: string) => `def total():\n    return ${word}()\n\ndef ${word}():\n    return 1\n`;
    const test = "from cart import total\n\ndef test_total():\n    assert total()\n";
    await Promise.all([
      this.server.addRepository("shop", { "cart.py": cart(SHOP_WORD), "test_cart.py": test }),
      this.server.addRepository("other", { "cart.py": cart("plain"), "test_cart.py": test }),
    ]);
    this.spareUrl = this.server.origin.create("shop-spare", { "a.py": "" }).url;
    for (const [role, grant] of Object.entries(GRANTS)) this.tokens[role as Role] = await this.mint(role, grant);
    this.authorToken = await this.mint("author", GRANTS.writer);

    const context = { repository: "shop" };
    const resolved = only<Record<string, string>>(await this.call("IngestService.Resolve", { context }));
    this.shop = { id: resolved.repository, snapshot: resolved.snapshot, commit: resolved.commit };
    const statements = [{ text: `The function total calls ${SHOP_WORD}.` }];
    only(await this.call("KnowledgeService.Remember", { context, statements }));
    const layer = { context, base: resolved.commit, files: [{ path: "cart.py", text: base64(cart(LAYER_WORD)) }] };
    this.layer = only<{ snapshot: string }>(
      await this.call("OverlayService.PutLayer", layer, this.authorToken),
    ).snapshot;
  }
}
