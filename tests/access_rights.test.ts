// Every RPC, tool and REST operation under each role, on four processes. The rules are in access/rules.ts.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import type { DescMessage, JsonObject, JsonValue } from "@bufbuild/protobuf";
import { codeName, GrpcClient, type Reply } from "./access/grpc.ts";
import { ROUTES, RPCS, type Rule, TOOLS } from "./access/rules.ts";
import {
  allows,
  base64,
  bearer,
  GRANTS,
  LAYER_WORD,
  only,
  type Role,
  ROLES,
  SHOP_WORD,
  World,
} from "./access/world.ts";

let world: World;
/** For each inner method, the clients of the inner ports that serve it. */
const innerClients = new Map<string, GrpcClient[]>();

before(async () => {
  world = await World.make();
  for (const service of ["ingest", "graph", "knowledge"] as const) {
    const client = await GrpcClient.connect(world.server.process[service].addresses.inner!, innerHeaders());
    for (const name of client.listed) innerClients.set(name, [...(innerClients.get(name) ?? []), client]);
  }
});

after(async () => {
  for (const client of [...innerClients.values()].flat()) client.close();
  await world?.close();
});

const innerHeaders = () => ({ "x-codelore-secret": world.server.innerSecret });
const firstWords = (name: string, count: number) => name.split(" ").slice(0, count).join(" ");
const sortedSet = (names: Iterable<string>) => [...new Set(names)].sort();

interface Answer {
  code: string;
  /** All that the caller was told. */
  text: string;
}
const answerOf = ({ code, error, messages }: Reply): Answer => ({ code, text: error + JSON.stringify(messages) });

async function requestOf(rule: Rule, snapshot = world.shop.snapshot): Promise<JsonObject> {
  const request = typeof rule.request === "function" ? await rule.request(world) : (rule.request ?? {});
  return JSON.parse(JSON.stringify(request), (key, value: JsonValue) =>
    /snapshot$/i.test(key) ? snapshot : value,
  ) as JsonObject;
}

const withContext = (method: string, request: JsonObject, context: JsonObject): JsonObject =>
  method === "IngestService.ListHistory" ? { until: { ...request, context } } : { ...request, context };

function expectedCode(rule: Rule, role: Role): string {
  if (allows(rule.needs, role)) return rule.code ?? "OK";
  if (role === "nobody") return "UNAUTHENTICATED";
  return role === "stranger" && rule.repository !== "" ? "NOT_FOUND" : "PERMISSION_DENIED";
}

let nextRequestId = 0;
type Ask = (request: JsonObject, repository: string, headers: Record<string, string>) => Promise<Answer>;

/** Gives what is wrong: a status, something revealed, or an entry too many or too few in the audit log. */
async function faultsOf(name: string, rule: Rule, ask: Ask): Promise<string[]> {
  const faults: string[] = [];
  const repository = rule.repository ?? "shop";
  const since = String(Date.now() * 1000);
  const outcomes = new Map<Role, { id: string; code: string }>();
  let request = await requestOf(rule);
  for (const role of ROLES) {
    const id = `matrix-${nextRequestId++}`;
    const credential = bearer(world.tokens[role]);
    const { code, text } = await ask(request, repository, { ...credential, "x-request-id": id });
    outcomes.set(role, { id, code });
    const refusedToAll = rule.needs === "impossible" && role !== "nobody" && code !== "OK";
    if (!refusedToAll && code !== expectedCode(rule, role)) faults.push(`${name} as ${role}: ${code} ${text}`);
    if (text.includes(LAYER_WORD) || text.includes(world.layer)) faults.push(`${name} shows ${role} the layer`);
    if (text.includes(world.server.root)) faults.push(`${name} shows ${role} a path of the server`);
    if (role === "stranger") {
      const unknown = await ask(request, repository.replace("shop", "shoq"), credential);
      if (unknown.text.replaceAll("shoq", "shop") !== text) faults.push(`${name} tells ${text} from ${unknown.text}`);
      const secrets = [SHOP_WORD, world.shop.id, world.shop.snapshot, ...(repository === "" ? ["shop"] : [])];
      if (secrets.some((secret) => text.includes(secret))) faults.push(`${name} shows a stranger ${text}`);
    }
    if (code === "OK" && rule.write) request = await requestOf(rule);
  }

  const log = only<{ entries?: Record<string, string>[] }>(
    await world.call("AccessService.ListAuditEntries", { since }),
  );
  for (const [role, { id, code }] of outcomes) {
    const logged = (log.entries ?? []).filter((entry) => entry.requestId === id);
    const found = logged.map((entry) => `${entry.principal} ${entry.outcome}`);
    // An operation of several calls may be refused before it comes to the write.
    const right =
      rule.write && role !== "nobody"
        ? found.includes(`${role} ${code}`) || (code !== "OK" && name in ROUTES)
        : found.length === 0;
    if (!right) faults.push(`${name} as ${role} is logged as [${found.join()}]`);
  }
  return faults;
}

/** Reads go all at once. Writes go one by one, since they may undo each other. */
async function faultsOfAll(rules: Record<string, Rule>, askFor: (name: string) => Ask): Promise<string[]> {
  const open = Object.entries(rules).filter(([, rule]) => !rule.inner);
  const reads = open.filter(([, rule]) => !rule.write);
  const faults = await Promise.all(reads.map(([name, rule]) => faultsOf(name, rule, askFor(name))));
  for (const [name, rule] of open) if (rule.write) faults.push(await faultsOf(name, rule, askFor(name)));
  return faults.flat();
}

test("the rules name every RPC of the public port and of the inner ones", () => {
  const served = [...world.grpc.listed, ...innerClients.keys()];
  assert.deepEqual(sortedSet(served), sortedSet(Object.keys(RPCS).map((name) => firstWords(name, 1))));
});

test("each public RPC gives each role its due, whatever rights the request claims", async () => {
  const rights = { principal: "author", everywhere: "ACCESS_ADMIN" };
  const faults = await faultsOfAll(RPCS, (name) => async (request, repository, headers) => {
    const method = firstWords(name, 1);
    return answerOf(await world.grpc.call(method, withContext(method, request, { repository, rights }), headers));
  });
  assert.deepEqual(faults, []);
});

test("the public port has no inner RPC, and the inner ports take no token", async () => {
  for (const [name, rule] of Object.entries(RPCS)) {
    const method = firstWords(name, 1);
    const codeAt = async (client: GrpcClient) => {
      const call = client.open(method, bearer(world.server.adminToken));
      call.send(new Uint8Array());
      call.end();
      return (await call.reply).code;
    };
    if (rule.inner) assert.equal(await codeAt(world.grpc), "UNIMPLEMENTED", name);
    for (const client of innerClients.get(method) ?? []) assert.equal(await codeAt(client), "UNAUTHENTICATED", name);
  }
});

test("the services refuse too, when a call reaches them without the right", async () => {
  const faults: string[] = [];
  const other = only<{ repository: string }>(
    await world.call("IngestService.Resolve", { context: { repository: "other" } }),
  );
  for (const [name, rule] of Object.entries(RPCS)) {
    const method = firstWords(name, 1);
    const request = await requestOf(rule);
    for (const [role, { repositories, access }] of Object.entries(GRANTS)) {
      if (allows(rule.needs, role as Role)) continue;
      const id = role === "stranger" ? other.repository : world.shop.id;
      const rights: JsonObject = repositories === "*" ? { everywhere: access } : { repositories: { [id]: access } };
      const context = {
        repository: rule.repository === "" ? "" : world.shop.id,
        rights: { ...rights, principal: role },
      };
      for (const client of innerClients.get(method) ?? []) {
        const { code, error } = await client.call(method, withContext(method, request, context), innerHeaders());
        const refused =
          code === "PERMISSION_DENIED" || (role === "stranger" && code === "NOT_FOUND" && /repository/.test(error));
        if (!refused) faults.push(`${name} as ${role}: ${code} ${error}`);
      }
    }
  }
  assert.deepEqual(faults, []);
});

/** The paths of the fields that take a snapshot's id. */
function snapshotFields(message: DescMessage, depth = 0): string[][] {
  return message.fields.flatMap((field) => {
    if (/snapshot$/.test(field.name)) return [[field.jsonName]];
    return field.message && depth < 3
      ? snapshotFields(field.message, depth + 1).map((path) => [field.jsonName, ...path])
      : [];
  });
}

test("to every RPC, another person's layer is like one that does not exist", async () => {
  const faults: string[] = [];
  const unknown = world.layer.slice(0, -4) + (world.layer.endsWith("0000") ? "1111" : "0000");
  let readByAuthor = 0;
  for (const [method, rule] of Object.entries(RPCS)) {
    if (rule.inner || method.includes(" ")) continue;
    const { input } = world.grpc.method(method);
    for (const path of snapshotFields(input)) {
      const ask = async (snapshot: string, token: string) => {
        const request = withContext(method, await requestOf(rule), { repository: "shop" });
        let [place, type] = [request, input];
        for (const name of path.slice(0, -1)) {
          const field = type.fields.find((each) => each.jsonName === name)!;
          place = [(place[name] ??= field.fieldKind === "list" ? [{}] : {})].flat()[0] as JsonObject;
          type = field.message!;
        }
        place[path.at(-1)!] = snapshot;
        const { code, text } = answerOf(await world.call(method, request, token));
        return `${code} ${text}`.replaceAll(snapshot, "LAYER");
      };
      if ((await ask(world.layer, world.authorToken)).includes(LAYER_WORD)) readByAuthor++;
      const [real, absent] = [await ask(world.layer, world.tokens.operator), await ask(unknown, world.tokens.operator)];
      if (real.includes(LAYER_WORD) || (!rule.write && real !== absent))
        faults.push(`${method} ${path.join(".")}: ${real}`);
    }
  }
  assert.deepEqual(faults, []);
  assert.ok(readByAuthor >= 10, `the author saw the layer in only ${readByAuthor} calls`);
});

test("the rules name every tool and action", async () => {
  const { error } = await world.call("McpService.ListTools", { sets: ["?"] });
  const sets = /the sets are (.*)/.exec(error)![1].split(", ");
  const tools = only<{ tools: string[] }>(await world.call("McpService.ListTools", { sets })).tools.flatMap((json) => {
    const tool = JSON.parse(json) as { name: string; inputSchema: { properties: { action?: { enum: string[] } } } };
    return tool.inputSchema.properties.action?.enum.map((action) => `${tool.name} ${action}`) ?? [tool.name];
  });
  assert.deepEqual(sortedSet(tools), sortedSet(Object.keys(TOOLS).map((name) => firstWords(name, 2))));
});

test("each tool gives each role its due, over gRPC and over MCP alike", async () => {
  const faults = await faultsOfAll(TOOLS, (name) => async (request, repo, { "x-request-id": id = "", ...headers }) => {
    const [tool, action] = name.split(" ");
    const args = { ...request, action, repo };
    const call = { tool, arguments: base64(JSON.stringify(args)), withData: true };
    const reply = await world.grpc.call("McpService.CallTool", call, { ...headers, "x-request-id": id });
    const code = reply.code === "OK" ? codeName(Number(reply.messages[0].errorCode ?? 0)) : reply.code;
    const overMcp = await world.server.callTool(tool, args, "", headers);
    assert.equal(overMcp.isError, code !== "OK", `${name} gives ${code}, but over MCP ${overMcp.text}`);
    return { code, text: answerOf(reply).text + overMcp.text };
  });
  assert.deepEqual(faults, []);
});

test("a question that names no repository, all, or nearly a hidden one shows only what the caller may read", async () => {
  const search = { action: "text", query: "return", repo: "*" };
  assert.match(await world.server.askTool("search", search, world.tokens.auditor), new RegExp(SHOP_WORD));
  assert.match(await world.server.askTool("search", search, world.tokens.stranger), /plain/);
  for (const [name, rule] of Object.entries(TOOLS)) {
    const [tool, action] = name.split(" ");
    for (const repo of rule.write ? [] : [undefined, "*", "sho"]) {
      const { text } = await world.server.callTool(
        tool,
        { ...(await requestOf(rule)), action, repo },
        world.tokens.stranger,
      );
      assert.doesNotMatch(text, new RegExp(`shop|${SHOP_WORD}|${LAYER_WORD}`), `${name} of ${repo}`);
    }
  }
});

test("the team's knowledge is for all who have some repository, as far as their highest right goes", async () => {
  const context = { repository: "team" };
  const calls = {
    "KnowledgeService.Recall": { context },
    "KnowledgeService.Remember": { context, statements: [{ text: "Releases are on Tuesdays." }] },
    "KnowledgeService.Erase": { context, everything: true },
  };
  const allowedTo = async (repositories: string, access: string) => {
    const token = await world.mint("colleague", { repositories, access: `ACCESS_${access}` });
    const replies = await Promise.all(
      Object.entries(calls).map(([method, request]) => world.call(method, request, token)),
    );
    return replies.map((reply) => reply.code === "OK");
  };
  assert.deepEqual(await allowedTo("t*", "ADMIN"), [false, false, false]);
  assert.deepEqual(await allowedTo("other", "READ"), [true, false, false]);
  assert.deepEqual(await allowedTo("other", "ADMIN"), [true, true, false]);
  assert.deepEqual(await allowedTo("team", "ADMIN"), [true, true, true]);
});

test("the rules name every REST operation, and each gives each role its due", async () => {
  type Paths = Record<string, Record<string, { operationId: string }>>;
  const { paths } = (await (await world.server.fetch("/api/v1/openapi.json")).json()) as { paths: Paths };
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { operationId }]) => ({ path, method, operationId })),
  );
  assert.deepEqual(sortedSet(operations.map((each) => each.operationId)), sortedSet(Object.keys(ROUTES)));

  const codes: Record<number, string> = {
    200: "OK",
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
  };
  const faults = await faultsOfAll(ROUTES, (name) => async (request, repo, headers) => {
    const { path, method } = operations.find((each) => each.operationId === name)!;
    const query = new URLSearchParams(repo === "" ? {} : { repo });
    for (const [key, value] of method === "get" ? Object.entries(request) : []) {
      for (const each of [value].flat()) query.append(key, typeof each === "string" ? each : JSON.stringify(each));
    }
    const body = method === "get" ? undefined : JSON.stringify(request);
    const init = { method, body, headers: { ...headers, "content-type": "application/json" } };
    const response = await world.server.fetch(`/api/v1${path}?${query.toString()}`, init, "");
    return { code: codes[response.status] ?? String(response.status), text: await response.text() };
  });
  assert.deepEqual(faults, []);
});

test("without the catalog, a known caller still reads, and nobody writes", async () => {
  const context = { repository: "shop" };
  const recall = (token: string) => world.call("KnowledgeService.Recall", { context }, token);
  const unseen = await world.mint("newcomer", GRANTS.reader);
  only(await recall(world.tokens.writer));
  await world.server.process.graph.stop("SIGKILL");
  await sleep(1100); // The gateway reads the catalog again after a second.
  only(await recall(world.tokens.writer));
  assert.equal((await recall(unseen)).code, "UNAVAILABLE");
  const note = { context, statements: [{ text: "Nobody recorded this." }] };
  assert.match((await world.call("KnowledgeService.Remember", note, world.tokens.writer)).error, /audit log/);
  assert.doesNotMatch(JSON.stringify(await recall(world.tokens.writer)), /Nobody recorded/);
});
