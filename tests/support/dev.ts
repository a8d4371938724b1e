// The shell functions behind ./dev, for tests that need a pinned program or a packaged file.
import { execFile } from "node:child_process";
import * as path from "node:path";
import { promisify } from "node:util";

export const root = path.resolve(import.meta.dirname, "../..");

/** Calls a function of tools/environment.sh or tools/package.sh, and gives what it prints. */
export async function callDev(name: string, ...args: string[]): Promise<string> {
  const script = 'root=$0; source "$root/tools/environment.sh"; source "$root/tools/package.sh"; "$@"';
  const { stdout } = await promisify(execFile)("bash", ["-euo", "pipefail", "-c", script, root, name, ...args]);
  return stdout.trim();
}

/** The folder with the programs that third_party/conda/NAME.yml pins, installed if need be. */
export async function programsOf(name: string): Promise<string> {
  return path.join(await callDev("conda_environment", name), "bin");
}
