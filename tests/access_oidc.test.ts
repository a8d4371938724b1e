// Bearer tokens of an OIDC issuer.
import assert from "node:assert/strict";
import * as crypto from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { AUDIENCE, encodePart, Issuer, makeKey } from "./access/issuer.ts";
import { Door, only } from "./access/world.ts";
import { until } from "./support/server.ts";

const [rsa, elliptic, pss] = [makeKey("rsa", "RS256"), makeKey("elliptic", "ES256"), makeKey("pss", "PS384")];
const [weak, unlisted] = [makeKey("weak", "RS256", 1024), makeKey("unlisted", "ES384")];
const folder = fs.mkdtempSync(path.join(tmpdir(), "codelore-oidc-"));
let issuer: Issuer;
let door: Door;

const flagsFor = ({ url }: Issuer) => ["--oidc-issuer", url, "--oidc-audience", AUDIENCE];

before(async () => {
  issuer = await Issuer.start([rsa, elliptic, pss, weak, unlisted]);
  const rules = ["# Everybody", "*=docs:read", "", "groups=cn=Shop Staff,dc=example=shop:write"];
  rules.push("realm_access.roles=operator=admin", "scope=shop.read=shop:read", "email=lead@example.com=shop:admin");
  const file = path.join(folder, "grants");
  fs.writeFileSync(file, rules.join("\n"));
  door = await Door.open({
    flags: [...flagsFor(issuer), "--oidc-algorithms=RS256,ES256,PS384", "--oidc-grants-file", file],
  });
  await Promise.all(["shop", "docs"].map((name) => door.server.addRepository(name, { "a.py": "def run(): pass\n" })));
});

after(async () => {
  issuer.stop();
  fs.rmSync(folder, { recursive: true });
  await door.close();
});

const ask = (token: string) => door.call("AccessService.WhoAmI", {}, token);

test("claims become rights", async () => {
  const rightsOf = async (claims: object) => {
    type Caller = { principal: string; repositories: { name: string; access: string }[] };
    const caller = only<Caller>(await ask(issuer.sign(claims)));
    assert.equal(caller.principal, "oidc:developer");
    return caller.repositories.map(({ name, access }) => `${name}:${access.slice("ACCESS_".length)}`).join(" ");
  };
  assert.equal(await rightsOf({}), "docs:READ");
  assert.equal(await rightsOf({ groups: ["other", "cn=Shop Staff,dc=example"] }), "docs:READ shop:WRITE");
  assert.equal(await rightsOf({ groups: { a: "cn=Shop Staff,dc=example" } }), "docs:READ");
  assert.equal(await rightsOf({ scope: "openid shop.read" }), "docs:READ shop:READ");
  assert.equal(await rightsOf({ realm_access: { roles: ["operator"] } }), "docs:ADMIN shop:ADMIN");
  assert.equal(await rightsOf({ email: "lead@example.com" }), "docs:READ shop:ADMIN");
  assert.equal(await rightsOf({ email: "lead@example.com", email_verified: false }), "docs:READ");
  assert.match(await door.server.askTool("search", { action: "find", query: "run" }, issuer.sign()), /a\.py:1/);
});

test("a token passes only if all about it is right", async () => {
  const now = Math.floor(Date.now() / 1000);
  const good = [
    issuer.sign({}, elliptic),
    issuer.sign({}, pss),
    issuer.sign({ aud: ["x", AUDIENCE] }, rsa, { kid: undefined }),
  ];
  for (const token of good) only(await ask(token));

  const [header, claims, signature] = issuer.sign().split(".");
  const shared = `${encodePart({ alg: "HS256", kid: rsa.id })}.${claims}`;
  const publicKey = rsa.pair.publicKey.export({ type: "spki", format: "pem" });
  const foreign = makeKey(elliptic.id, "ES256");
  const wrong: [string, RegExp][] = [
    [issuer.sign({ exp: now - 120 }), /has expired/],
    [issuer.sign({ exp: undefined }), /has no expiry/],
    [issuer.sign({ nbf: now + 3600 }), /not valid yet/],
    [issuer.sign({ aud: `${AUDIENCE}.example` }), /another audience/],
    [issuer.sign({ aud: undefined }), /another audience/],
    [issuer.sign({ iss: `${issuer.url}/` }), /another issuer/],
    [issuer.sign({ sub: "" }), /no usable claim "sub"/],
    [issuer.sign({}, rsa, { crit: ["b64"] }), /extension/],
    [issuer.sign({}, unlisted), /algorithm/],
    [`${encodePart({ alg: "none" })}.${claims}.`, /algorithm/],
    [`${shared}.${crypto.createHmac("sha256", publicKey).update(shared).digest("base64url")}`, /algorithm/],
    [issuer.sign({}, weak), /signature/],
    [
      issuer.sign({}, foreign, {
        jku: `${issuer.url}/elsewhere`,
        jwk: foreign.pair.publicKey.export({ format: "jwk" }),
      }),
      /signature/,
    ],
    [`${header}.${issuer.sign({ sub: "lead" }).split(".")[1]}.${signature}`, /signature/],
    [`${encodePart({ alg: "ES256" })}.${claims}.`, /signature/],
    [`${encodePart({ alg: "ES256" })}.${claims}.${Buffer.alloc(64).toString("base64url")}`, /signature/],
    [`${header}.${Buffer.from("[".repeat(2000)).toString("base64url")}.${signature}`, /damaged/],
  ];
  for (const [token, message] of wrong) {
    const { code, error } = await ask(token);
    assert.match(`${code} ${error}`, new RegExp(`^UNAUTHENTICATED .*${message.source}`));
  }
  assert.ok(!issuer.asked.includes("/realm/elsewhere"));
});

test("a caller without a token is led to the issuer", async () => {
  const refusal = await door.server.fetch("/api/v1/me", {}, "");
  const url = /resource_metadata="([^"]+)"/.exec(refusal.headers.get("www-authenticate") ?? "")![1];
  const metadata = (await (await fetch(url)).json()) as { authorization_servers: string[] };
  assert.deepEqual([refusal.status, metadata.authorization_servers], [401, [issuer.url]]);
});

test("keys rotate, and serve on while the issuer is down", async () => {
  const next = makeKey("next", "ES256");
  issuer.down = true;
  await until("a fetch to fail", async () => (await ask(issuer.sign({}, next))).code === "UNAVAILABLE");
  only(await ask(issuer.sign({}, rsa)));

  Object.assign(issuer, { down: false, keys: [next] });
  const asked = issuer.asked.length;
  await until("the new key", async () => (await ask(issuer.sign({}, next))).code === "OK");
  assert.equal(issuer.asked.length - asked, 2, "unknown keys must not flood the issuer");
  assert.equal((await ask(issuer.sign({}, rsa))).code, "UNAUTHENTICATED");
});

test("keys are not taken from an issuer that calls itself otherwise, and wrong options stop the start", async (t) => {
  const renamed = await Issuer.start([rsa]);
  t.after(() => renamed.stop());
  renamed.metadata = { issuer: `${renamed.url}-two` };
  const second = await Door.open({ flags: flagsFor(renamed) });
  t.after(() => second.close());
  assert.equal((await second.call("AccessService.WhoAmI", {}, renamed.sign())).code, "UNAVAILABLE");
  assert.ok(!renamed.asked.includes("/realm/keys"));

  await assert.rejects(Door.open({ flags: ["--oidc-issuer", issuer.url] }), /needs an audience/);
  await assert.rejects(Door.open({ flags: [...flagsFor(issuer), "--oidc-algorithms=HS256"] }), /algorithms are/);
});
