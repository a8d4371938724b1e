// Prints "N passed, N failed" over the test cases of one Bazel run and one Node run.
// usage: count_tests.ts BAZEL_BUILD_EVENTS NODE_JUNIT_REPORT
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

interface BuildEvent {
  testResult?: { status: string; testActionOutput?: { name: string; uri: string }[] };
}

let passed = 0;
let failed = 0;

/** Adds the cases of a JUnit report. A skipped case counts as failed: no test may skip. */
function countCases(report: string): void {
  for (const testCase of readFileSync(report, "utf8").split("<testcase ").slice(1)) {
    if (/<(failure|error|skipped)\b/.test(testCase)) failed++;
    else passed++;
  }
}

const [buildEvents, nodeReport] = process.argv.slice(2);
for (const line of readFileSync(buildEvents, "utf8").split("\n").filter(Boolean)) {
  const result = (JSON.parse(line) as BuildEvent).testResult;
  if (!result) continue;
  const failedBefore = failed;
  const report = result.testActionOutput?.find((output) => output.name === "test.xml");
  if (report) countCases(fileURLToPath(report.uri));
  if (result.status !== "PASSED" && failed === failedBefore) failed++;
}
countCases(nodeReport);
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
