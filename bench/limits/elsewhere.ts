// Runs one of the project's tests as a trial.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import * as path from "node:path";
import { promisify } from "node:util";
import type { Elsewhere } from "./lab.ts";

const root = path.resolve(import.meta.dirname, "../..");

function bazel(...args: string[]): string {
  return execFileSync("./dev", ["bazel", ...args, "--ui_event_filters=-info", "--noshow_progress"], { cwd: root, encoding: "utf8" });
}

function buildTestOf(source: string): string {
  const label = bazel("query", `same_pkg_direct_rdeps(${source})`).trim();
  bazel("build", label);
  return path.join(root, "bazel-bin", label.replace(":", "/"));
}

/** Builds what the test needs, and gives a function that fails unless the test runs and passes. */
export function prepareTest([file, name]: Elsewhere): () => Promise<void> {
  const pattern = name.replace(/\W/g, "\\$&");
  const [passed, program, ...args] = file.endsWith(".cc")
    ? [`OK \\] \\S+${pattern}`, buildTestOf(file), `--gtest_filter=*.${name}*`]
    : [`^\\s*ok \\d+ - .*${pattern}`, process.execPath, "--test-reporter=tap", `--test-name-pattern=${pattern}`, file];
  return async () => {
    const { stdout } = await promisify(execFile)(program, args, { cwd: root }).catch((error: Error & { stdout: string }) => {
      throw new Error(error.message + error.stdout);
    });
    assert.match(stdout, new RegExp(passed, "m"));
  };
}
