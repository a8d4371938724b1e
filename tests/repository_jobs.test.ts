// How a server keeps up with its origins: webhooks, polls, retries, restarts and late jobs.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, test } from "node:test";
import {
  announcePush,
  anotherWorker,
  listed,
  signedByGitHub,
  untilVersion,
  version,
  versionOn,
  WatchedGit,
} from "./support/hosting.ts";
import { TeamServer, until } from "./support/server.ts";

const server = await TeamServer.prepare({ split: true });
const ingest = server.process.ingest;
const git = new WatchedGit(path.join(server.root, "bin"));
const signingKey = Buffer.from("thirty-two bytes of a signing key");
Object.assign(ingest.env, {
  PATH: git.path,
  CODELORE_POLL_INTERVAL: "0s",
  CODELORE_WEBHOOK_SECRET: `${server.webhookSecret}\nwhsec_${signingKey.toString("base64")}`,
});
after(() => server.stop());
await server.start();
const app = await server.addRepository("app", version("first"));

const deliver = async (route: string, headers: Record<string, string>, body: string) =>
  (await server.fetch(`/webhooks/${route}`, { method: "POST", headers, body }, "")).status;
const untilState = (name: string, state: RegExp) =>
  until(`${name} to be ${state}`, async () => state.test((await listed(server, name))?.state ?? ""));

test("a signed push event of GitHub or GitLab is indexed, and no other", async () => {
  const ofGitHub = JSON.stringify({ repository: { ssh_url: "git@127.0.0.1:App.git" }, commits: [{ message: "é + %" }] });
  const form = new URLSearchParams({ payload: ofGitHub }).toString();
  const ofGitLab = JSON.stringify({ object_kind: "push", project: { git_http_url: app.url } });
  const gitLab = { "content-type": "application/json", "x-gitlab-event": "Push Hook" };
  const signedByGitLab = (time: number) => ({
    ...gitLab,
    "webhook-id": "one",
    "webhook-timestamp": String(time),
    "webhook-signature": `v1,${createHmac("sha256", signingKey).update(`one.${time}.${ofGitLab}`).digest("base64")}`,
  });
  const now = Math.floor(Date.now() / 1000);
  const secret = server.webhookSecret;

  const asked = app.requests;
  assert.equal(await deliver("github", signedByGitHub(ofGitHub, "wrong"), ofGitHub), 401);
  assert.equal(await deliver("github", signedByGitHub(ofGitHub, secret), `${ofGitHub} `), 401);
  assert.equal(await deliver("gitlab", gitLab, ofGitLab), 401);
  assert.equal(await deliver("gitlab", { ...gitLab, "x-gitlab-token": "wrong" }, ofGitLab), 401);
  assert.equal(await deliver("gitlab", signedByGitLab(now - 3600), ofGitLab), 401);
  assert.equal(await deliver("github", signedByGitHub("{", secret), "{"), 400);
  assert.equal(await deliver("github", signedByGitHub(ofGitHub, secret, "ping"), ofGitHub), 200);
  const stranger = server.origin.create("stranger", {});
  assert.equal(await announcePush(server, stranger), 200);
  assert.deepEqual([app.requests, stranger.requests], [asked, 0]);
  assert.equal(await ingest.metric("codelore_webhooks_total", { result: "refused" }), 6);

  const events: [string, string, Record<string, string>, string][] = [
    ["json", "github", signedByGitHub(ofGitHub, secret), ofGitHub],
    ["form", "github", { ...signedByGitHub(form, secret), "content-type": "application/x-www-form-urlencoded" }, form],
    ["token", "gitlab", { ...gitLab, "x-gitlab-token": secret }, ofGitLab],
    ["signed", "gitlab", signedByGitLab(now), ofGitLab],
  ];
  for (const [name, route, headers, body] of events) {
    app.commit(version(name));
    assert.equal(await deliver(route, headers, body), 202, name);
    await untilVersion(server, "app", name);
    await untilState("app", /ready/i);
  }
});

test("a job that stalls holds up no question, and the requests behind it are merged", async () => {
  const slow = app.commit(version("slow"));
  const runs = async () => (await ingest.metric("codelore_index_jobs_total")) ?? 0;
  const before = await runs();
  const resume = await git.stallAfterFetch(() => announcePush(server, app));
  assert.equal(await versionOn(server, "app"), "signed");
  assert.equal(await versionOn(server, "app", { rev: "main" }), "signed");
  assert.equal(await versionOn(server, "app", { rev: slow }), "slow");
  app.commit(version("newest"));
  await Promise.all(Array.from({ length: 10 }, () => announcePush(server, app, slow)));
  await until("its progress", async () => (await listed(server, "app"))?.progress?.phase === "fetching");
  await until("its lag", () => ingest.metric("codelore_index_lag_seconds"));
  assert.equal(await ingest.metric("codelore_index_queue_depth"), 1);
  resume();
  await untilState("app", /ready/i);
  assert.equal(await versionOn(server, "app"), "newest");
  assert.equal(await runs(), before + 2);
});

test("origins that hang or fail hold up no other, and are tried again", async () => {
  const [hanging, failing] = [server.origin.create("hanging", version("up")), await server.addRepository("failing", version("old"))];
  hanging.behaviour = "hang";
  failing.behaviour = "fail";
  failing.commit(version("up"));
  await server.ask("repo", "add", hanging.url);
  await announcePush(server, failing);
  app.commit(version("meanwhile"));
  await announcePush(server, app);
  await untilVersion(server, "app", "meanwhile");

  await until("a second failure", async () => ((await listed(server, "failing"))?.failures ?? 0) >= 2);
  assert.match(await server.ask("repo", "list", "failing"), /error +git ls-remote failed: .*500/);
  await until("the metric", () => ingest.metric("codelore_repositories_failing"));
  assert.equal(await versionOn(server, "failing"), "old");
  await until("a warning", async () => /failed to update/.test(await server.ask("status", "--repo", "failing")));
  hanging.behaviour = failing.behaviour = "serve";
  for (const name of ["hanging", "failing"]) await untilVersion(server, name, "up");
});

test("a late job does not move a branch backwards", async (t) => {
  const second = await anotherWorker(server);
  t.after(() => second.stop("SIGKILL"));
  app.commit(version("older"));
  const resume = await git.stallAfterFetch(() => announcePush(server, app));
  app.commit(version("newer"));
  await second.start();
  await untilVersion(server, "app", "newer");
  await untilState("app", /ready/i);
  await second.stop("SIGKILL");
  // So a further run cannot mend what the late one might break.
  app.behaviour = "hang";
  const asked = app.requests;
  resume();
  await until("the late job to begin again", () => app.requests > asked);
  assert.equal(await versionOn(server, "app"), "newer");
  app.behaviour = "serve";
  await untilState("app", /ready/i);
});

test("a job in which workers keep dying is put off like one that fails", async () => {
  app.behaviour = "hang";
  await announcePush(server, app);
  await untilState("app", /indexing/i);
  for (let deaths = 1; deaths <= 3; deaths++) {
    await ingest.stop("SIGKILL");
    const asked = app.requests;
    await server.start("ingest");
    await until("the job to begin again", () => app.requests > asked);
  }
  assert.match((await listed(server, "app"))?.error ?? "", /died 3 times/);
  app.behaviour = "serve";
  await untilState("app", /ready/i);
});

test("a worker with an empty disk answers, finishes the jobs of the last, and polls", async () => {
  const id = (await listed(server, "app"))?.id ?? "";
  const mirror = path.join(server.dataFolder("ingest"), "mirrors", `${id}.git`);
  app.git(["tag", "v1"]);
  app.commit(version("survived"));
  app.behaviour = "hang";
  await announcePush(server, app);
  await ingest.stop("SIGKILL");
  fs.rmSync(server.dataFolder("ingest"), { recursive: true });
  await server.start("ingest");
  assert.equal(await versionOn(server, "app"), "newer");
  app.behaviour = "serve";
  assert.equal(await versionOn(server, "app", { rev: "v1" }), "newer");
  await untilVersion(server, "app", "survived");
  await untilState("app", /ready/i);

  // As git leaves it when it is killed.
  fs.writeFileSync(path.join(mirror, "refs/heads/main.lock"), "");
  assert.equal(await ingest.stop(), 0);
  ingest.env.CODELORE_POLL_INTERVAL = "1s";
  await server.start("ingest");
  for (const name of ["missed", "polled"]) {
    app.commit(version(name));
    await untilVersion(server, "app", name);
  }
});
