// Certificate authorities for tests, made with the openssl command.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";

export interface Identity {
  certFile: string;
  keyFile: string;
  cert: Buffer;
  key: Buffer;
}

function makeIdentity(folder: string, name: string, more: string[]): Identity {
  const [certFile, keyFile] = ["crt", "key"].map((ending) => path.join(folder, `${name}.${ending}`));
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 2".split(" ");
  const files = ["-subj", `/CN=${name}`, "-out", certFile, "-keyout", keyFile];
  execFileSync("openssl", [...request, ...files, ...more], { stdio: "pipe" });
  return { certFile, keyFile, cert: fs.readFileSync(certFile), key: fs.readFileSync(keyFile) };
}

export class Authority {
  readonly own: Identity;

  constructor(folder: string, name: string) {
    this.own = makeIdentity(folder, name, []);
  }

  /** A certificate for 127.0.0.1, as a server and as a client. */
  issue(name: string): Identity {
    const extensions = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"];
    const signer = ["-CA", this.own.certFile, "-CAkey", this.own.keyFile];
    return makeIdentity(path.dirname(this.own.certFile), name, [...signer, ...extensions]);
  }
}
