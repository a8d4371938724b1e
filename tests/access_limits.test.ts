// The limits of a front door, for each caller and for all.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import type { OpenCall } from "./access/grpc.ts";
import { bearer, Door } from "./access/world.ts";
import { until } from "./support/server.ts";

const IMPORT = "HistoryService.Import";
const WHO = "AccessService.WhoAmI";
const MEGABYTE = 1 << 20;
let door: Door;

before(async () => {
  const limits = { "rate-limit": 10, "max-calls-per-caller": 2, "max-calls": 4 };
  const sizes = { "max-request-bytes": 4 * MEGABYTE, "max-stream-bytes": 6 * MEGABYTE };
  door = await Door.open({
    flags: Object.entries({ ...limits, ...sizes }).map(([name, value]) => `--${name}=${value}`),
  });
});
after(() => door.close());

const mint = (principal: string) => door.mint(principal, { repositories: "*", access: "ACCESS_WRITE" });

test("a caller past the rate is told when to try again, and nobody else notices", async () => {
  const [greedy, twin, modest] = [await mint("greedy"), await mint("greedy"), await mint("modest")];
  let served = 0;
  let reply;
  while ((reply = await door.call(WHO, {}, served % 2 ? greedy : twin)).code === "OK") served++;
  assert.ok(served >= 50, `only ${served} calls, though five seconds' worth are saved up`);
  assert.deepEqual([reply.code, reply.trailers["retry-after"]], ["RESOURCE_EXHAUSTED", "1"]);
  assert.equal((await door.call(WHO, {}, modest)).code, "OK");

  let response;
  while ((response = await door.server.fetch("/api/v1/me", {}, greedy)).ok) await response.text();
  assert.deepEqual([response.status, response.headers.get("retry-after")], [429, "1"]);
  await until("the limit to lift", async () => (await door.call(WHO, {}, greedy)).code === "OK");
});

test("calls past a caller's share, or the server's, are refused until others end", async () => {
  const [first, second, third] = [await mint("first"), await mint("second"), await mint("third")];
  // An upload that sends nothing stays open.
  const held: OpenCall[] = [];
  const hold = async (token: string) => {
    const running = held.push(door.grpc.open(IMPORT, bearer(token)));
    await until(
      "the call",
      async () => (await door.server.process.mcp.metric("codelore_gateway_in_flight")) === running,
    );
  };
  await hold(first);
  await hold(first);
  await until("the refusal", async () => /2 calls at once/.test((await door.call(WHO, {}, first)).error));
  assert.equal((await door.call(WHO, {}, third)).code, "OK");
  await hold(second);
  await hold(second);
  await until("the overload", async () => (await door.call(WHO, {}, third)).code === "UNAVAILABLE");
  assert.equal((await door.call(WHO, {}, third)).trailers["grpc-retry-pushback-ms"], "1000");

  for (const call of held) call.cancel();
  await until("recovery", async () => (await door.call(WHO, {}, first)).code === "OK");
});

test("large requests wait their turn for memory, and small ones pass them", async (t) => {
  const roomy = await Door.open();
  t.after(() => roomy.close());
  await roomy.server.addRepository("shop", { "a.py": "" });
  const context = { repository: "shop" };
  // The gateway holds each upload's first message, though it passes on no field that it does not know.
  const padding = new BinaryWriter().tag(1000, WireType.LengthDelimited).bytes(Buffer.alloc(44 * MEGABYTE));
  const large = Buffer.concat([roomy.grpc.encode(IMPORT, { context, mark: "large" }), padding.finish()]);
  const uploads = [1, 2, 3].map(() => roomy.grpc.open(IMPORT, bearer(roomy.server.adminToken)));
  for (const upload of uploads) upload.send(large);
  assert.equal((await Promise.race(uploads.map((upload) => upload.reply))).code, "UNAVAILABLE");
  assert.equal((await roomy.call(WHO)).code, "OK");
  for (const upload of uploads) upload.end();
  const codes = await Promise.all(uploads.map(async (upload) => (await upload.reply).code));
  assert.deepEqual(codes.sort(), ["OK", "OK", "UNAVAILABLE"]);
});

test("a request or an upload that is too large, too fine-grained or damaged is refused for good", async () => {
  await door.server.addRepository("shop", { "a.py": "" });
  const context = { repository: "shop" };
  const text = "x".repeat(4 * MEGABYTE);
  const large = await door.call("KnowledgeService.Remember", { context, statements: [{ text }] });
  assert.deepEqual([large.code, large.error], ["OUT_OF_RANGE", "a request may have at most 4194304 bytes"]);
  const part = { context, mark: "large", revision: "x".repeat(3 * MEGABYTE) };
  const upload = await door.call(IMPORT, [{ context, mark: "large" }, part, part]);
  assert.equal(upload.error, "a stream may have at most 6291456 bytes");

  const send = async (bytes: Uint8Array) => {
    const call = door.grpc.open("KnowledgeService.Remember", bearer(door.server.adminToken));
    call.send(bytes);
    call.end();
    return (await call.reply).error;
  };
  const emptyStatement = Buffer.from([(3 << 3) | 2, 0]);
  assert.match(await send(Buffer.alloc(3 * MEGABYTE, emptyStatement)), /at most a million fields/);
  assert.match(await send(Buffer.from([10, 99, 1])), /no valid codelore.v1.RememberRequest/);
});
