// The limits of a team server.
import assert from "node:assert/strict";
import { shop } from "../../tests/support/projects.ts";
import { assertRefused, edge, times, type Trials } from "./lab.ts";

const FRONT_DOOR = "tests/access_limits.test.ts";
const HTTP = "services/mcp/http/server_test.cc";

export const serverTrials: Trials = {
  "A principal's calls a second": [FRONT_DOOR, "a caller past the rate is told when to try again"],
  "Calls at once": [FRONT_DOOR, "calls past a caller's share, or the server's, are refused"],
  "All running requests": [FRONT_DOOR, "large requests wait their turn for memory"],
  "One request or upload": [FRONT_DOOR, "a request or an upload that is too large"],
  "HTTP connections": [HTTP, "RefusesSurplusConnectionsAndRecovers"],
  "HTTP requests being answered": [HTTP, "RefusesSurplusRequestsAndRecovers"],
  "An HTTP request's URL; its headers": [HTTP, "RefusesWhatIsTooLargeOrMalformedAndCloses"],
  "A slow or idle HTTP client": [HTTP, "DropsClientsThatAreSilentOrSlow"],
  async "A principal's name; a token's grants"(lab, bytes, grants) {
    const server = await lab.server();
    const create = (name: string, count: number) =>
      server.run(["token", "create", name, ...times(count, (i) => `--grant=r${i}:read`)]);
    await edge(bytes, /200/, (size) => create("p".repeat(size), 1));
    await edge(grants, /grants/, (count) => create("dev", count));
  },
  async "A repository's URL; its name"(lab, url, name) {
    const server = await lab.server();
    const at = (size: number) => `${server.origin.url}/`.padEnd(size - 1, "a/") + "z";
    await edge(url, /at most/, (size) => server.run(["repo", "add", at(size), "--name", `r${size}`]));
    await edge(name, /has up to/, (size) => server.run(["repo", "add", at(100), "--name", "n".repeat(size)]));
  },
  async "A repository's branch patterns"(lab, patterns, bytes) {
    const server = await lab.server();
    const { url } = server.origin.create("shop", shop);
    const add = (count: number, size: number) =>
      server.run(["repo", "add", url, ...times(count, (i) => `--branch=${`${i}`.padEnd(size, "*a")}`)]);
    await edge(patterns, /branch patterns/, (count) => add(count, bytes));
    await edge(bytes, /branch patterns/, (size) => add(1, size));
  },
  "A repository's mirror": ["tests/repositories.test.ts", "a push that makes a mirror too large is refused"],
  async "Branches indexed on each push"(lab, branches) {
    const server = await lab.server();
    const repository = server.origin.create("shop", shop);
    for (let i = 0; i < branches + 10; i++) repository.git(["branch", `b${i}`]);
    await server.ask("repo", "add", repository.url, "--name", "shop", "--branch", "*", "--wait");
    assert.match(await server.ask("repo", "list"), new RegExp(`only ${branches} are indexed`));
    for (const rev of ["b0", "b99"]) assert.match(await server.ask("search", "Cart", "--repo", "shop", "--rev", rev), /cart\.py/);
  },
  async "Repositories in one search"(lab, repositories) {
    const server = await lab.server();
    await server.addRepository("shop", shop);
    const names = times(repositories + 1, (i) => `r${i}`).join();
    assertRefused(await server.run(["search", "Cart", "--repo", names]), /at most/);
  },
  "A private layer": ["tests/team_edits.test.ts", "too large a layer is refused with its cause"],
  "New text in private layers": ["services/ingest/overlays/allowance_test.cc", "IsEachPrincipalsOwnAndComesBackEvenly"],
};
