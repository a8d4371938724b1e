// A server whose volume fills up. The volume is a small tmpfs that only the server's process has.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";
import { manyCallers, shop } from "./support/projects.ts";
import { TeamServer, until } from "./support/server.ts";

test("a full disk refuses writes, goes on answering, corrupts nothing, and needs no restart", async (t) => {
  const server = await TeamServer.prepare();
  t.after(() => server.stop());
  const serving = server.process.mcp;
  const folder = server.dataFolder("mcp");
  fs.mkdirSync(folder);
  serving.wrapper = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=48m small "$0" && exec "$@"', folder];
  await server.start();
  const origin = await server.addRepository("shop", shop);
  const find = (query: string) => server.askTool("search", { action: "find", query, repo: "shop" });
  const recall = (text: string) => server.askTool("knowledge", { action: "recall", text, repo: "shop" });
  const acknowledged: string[] = [];
  let count = 0;
  const store = async () => {
    const word = `n${count++}z`;
    const answer = await server.callTool("knowledge", { action: "store", text: `Batch ${word} is checked.`, repo: "shop" });
    if (!answer.isError) acknowledged.push(word);
    return { ...answer, word };
  };
  await store();

  const ballast = `/proc/${serving.pid}/root${folder}/ballast`;
  assert.throws(() => fs.writeFileSync(ballast, Buffer.alloc(48 << 20)), { code: "ENOSPC" });
  // A file's last page may have room for a few more.
  const refused = await until("a refusal", async () => [await store()].find(({ isError }) => isError));
  assert.match(refused.text, /full disk/);
  assert.match((await until("a refused token", async () => (await server.run(["token", "create", "x", "--grant", "read"])).stderr.match(/.*full disk.*/)))[0], /full disk/);
  origin.commit(manyCallers(20, 10));
  assert.notEqual((await server.run(["repo", "sync", "shop", "--wait"])).code, 0);
  assert.match(await find("Cart"), /shop\/cart\.py/);
  assert.match(await recall(acknowledged[0]), /is checked/);
  assert.equal(await serving.metric("codelore_disk_free_bytes"), 0);

  fs.rmSync(ballast);
  await until("a write", async () => !(await store()).isError);
  await until("the push", async () => (await server.run(["repo", "sync", "shop", "--wait"])).code === 0);
  assert.match(await find("caller_19_9"), /module_19\.py/);
  for (const word of acknowledged) assert.ok((await recall(word)).includes(`Batch ${word}`), word);
  assert.ok(!(await recall(refused.word)).includes(`Batch ${refused.word}`));
  await server.ask("backup", "afterwards");
  await server.ask("restore", "--check", "afterwards");
});
