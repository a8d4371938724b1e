// An OIDC issuer on loopback, with keys that a test can change.
import * as crypto from "node:crypto";
import * as http from "node:http";
import type { AddressInfo } from "node:net";

export const AUDIENCE = "https://codelore.test";

export interface Key {
  id: string;
  algorithm: string;
  pair: crypto.KeyPairKeyObjectResult;
}

export function makeKey(id: string, algorithm: string, modulusLength = 2048): Key {
  const pair = algorithm.startsWith("ES")
    ? crypto.generateKeyPairSync("ec", { namedCurve: `P-${algorithm.slice(2).replace("512", "521")}` })
    : crypto.generateKeyPairSync("rsa", { modulusLength });
  return { id, algorithm, pair };
}

export const encodePart = (part: object): string => Buffer.from(JSON.stringify(part)).toString("base64url");

export class Issuer {
  url = "";
  keys: Key[] = [];
  /** Over the members of its discovery document. */
  metadata: Record<string, string> = {};
  down = false;
  /** The paths that it was asked for. */
  readonly asked: string[] = [];
  private readonly server = http.createServer((request, response) => {
    this.asked.push(request.url ?? "");
    const keys = this.keys.map((key) => ({ ...key.pair.publicKey.export({ format: "jwk" }), kid: key.id, use: "sig" }));
    const pages: Record<string, object> = {
      "/realm/.well-known/openid-configuration": { issuer: this.url, jwks_uri: `${this.url}/keys`, ...this.metadata },
      "/realm/keys": { keys: [{ kty: "EC", crv: "P-256", x: "damaged", y: "" }, 7, ...keys] },
    };
    const page = pages[request.url ?? ""];
    response.writeHead(this.down ? 503 : page ? 200 : 404).end(this.down ? "" : JSON.stringify(page));
  });

  static async start(keys: Key[]): Promise<Issuer> {
    const issuer = new Issuer();
    issuer.keys = keys;
    await new Promise<void>((resolve) => issuer.server.listen(0, "127.0.0.1", resolve));
    issuer.url = `http://127.0.0.1:${(issuer.server.address() as AddressInfo).port}/realm`;
    return issuer;
  }

  /** A good token, but for what `claims` and `header` change. */
  sign(claims: object = {}, key = this.keys[0], header: object = {}): string {
    const usual = { iss: this.url, aud: AUDIENCE, sub: "developer", exp: Math.floor(Date.now() / 1000) + 600 };
    const data = `${encodePart({ alg: key.algorithm, kid: key.id, ...header })}.${encodePart({ ...usual, ...claims })}`;
    const signature = crypto.sign(`sha${key.algorithm.slice(2)}`, Buffer.from(data), {
      key: key.pair.privateKey,
      dsaEncoding: "ieee-p1363",
      padding: key.algorithm.startsWith("PS") ? crypto.constants.RSA_PKCS1_PSS_PADDING : undefined,
      saltLength: crypto.constants.RSA_PSS_SALTLEN_DIGEST,
    });
    return `${data}.${signature.toString("base64url")}`;
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }
}
