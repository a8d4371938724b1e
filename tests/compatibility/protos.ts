// Compares .proto files with those of a release, by buf's strictest rules: names, JSON names, numbers and types all stay.
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { programsOf, root } from "../support/dev.ts";

/** Texts by path. */
export type Protos = Record<string, string>;

const buf = path.join(await programsOf("protos"), "buf");
const CONFIG = "version: v2\nbreaking:\n  use: [FILE]\n";
const FOUND_BREAKS = 100;

/** Public, inner and stored ones, wherever they lie. */
export function projectProtos(): Protos {
  const listing = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "*.proto"], { cwd: root });
  const files = listing.toString().split("\0").filter((file) => file && fs.existsSync(path.join(root, file)));
  return Object.fromEntries(files.map((file) => [file, fs.readFileSync(path.join(root, file), "utf8")]));
}

// In a folder of its own, since buf would follow Bazel's links out of the checkout.
function runBuf(files: Record<string, string | Buffer>, args: string[]): Buffer {
  const folder = fs.mkdtempSync(path.join(tmpdir(), "codelore-protos-"));
  try {
    for (const [file, content] of Object.entries({ ...files, "buf.yaml": CONFIG })) {
      fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
      fs.writeFileSync(path.join(folder, file), content);
    }
    const { status, stdout, stderr, error } = spawnSync(buf, args, { cwd: folder, env: { HOME: folder } });
    if (status === 0 || (status === FOUND_BREAKS && args[0] === "breaking" && stdout.length > 0)) return stdout;
    throw new Error(`buf ${args.join(" ")}: ${stdout}${stderr}`, { cause: error });
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

/** The descriptors, without comments. */
export function compileProtos(protos: Protos): Buffer {
  return runBuf(protos, ["build", "--exclude-source-info", "--output", "-#format=binpb"]);
}

export function protoBreaks(released: Buffer, protos: Protos): string[] {
  const report = runBuf({ ...protos, "released.binpb": released }, ["breaking", "--against", "released.binpb"]);
  return report.toString().split("\n").filter(Boolean);
}
