// Ingest workers as a consumer group.
import assert from "node:assert/strict";
import { announcePush, anotherWorker, untilVersion, version } from "../support/hosting.ts";
import { type TeamServer, until } from "../support/server.ts";
import type { ServerProcess } from "../support/server_process.ts";

const partitionsOf = (worker: ServerProcess) =>
  Number(worker.log.findLast((line) => line.message === "jobs were divided anew")?.partitions ?? 0);
const hasIndexed = (worker: ServerProcess, name: string) =>
  worker.log.some((line) => line.message === "indexed" && line.repository === name);

/** Two workers divide the repositories, either answers for all, and one does the job that the other died in. */
export async function assertWorkersShareJobs(server: TeamServer): Promise<void> {
  const [first, second] = [server.process.ingest, await anotherWorker(server)];
  await second.start();
  try {
    await until("both to have partitions", () => partitionsOf(first) === 16 && partitionsOf(second) === 16);
    for (let i = 0; i < 20; i++) {
      const name = `shared-${i}`;
      const origin = await server.addRepository(name, version("first"));
      assert.notEqual(hasIndexed(first, name), hasIndexed(second, name));
      if (hasIndexed(first, name)) continue;
      // The front door asks only the first, which has no mirror of it yet.
      await untilVersion(server, name, "first", { rev: "main~0" });

      origin.commit(version("taken_over"));
      origin.behaviour = "hang";
      const asked = origin.requests;
      await announcePush(server, origin);
      await until("the job to begin", () => origin.requests > asked);
      await second.stop("SIGKILL");
      origin.behaviour = "serve";
      await untilVersion(server, name, "taken_over");
      return;
    }
    assert.fail("the second worker got no repository");
  } finally {
    await second.stop("SIGKILL");
  }
}
