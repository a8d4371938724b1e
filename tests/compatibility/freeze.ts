// ./dev freeze: records what a release promises. docs/compatibility.md says when to run it.
import * as path from "node:path";
import { parseArgs } from "node:util";
import { freezeInterfaces, readInterfaces, releasedFolder } from "./interfaces.ts";
import { makeStoredData } from "./make_data.ts";

const { values } = parseArgs({ options: { data: { type: "boolean" } } });
if (values.data) {
  console.log(`Wrote ${path.relative(".", await makeStoredData())}`);
} else {
  const breaks = freezeInterfaces(releasedFolder, await readInterfaces());
  if (breaks.length > 0) {
    console.error(`Nothing was written, since this build breaks the last release:\n  ${breaks.join("\n  ")}`);
    process.exit(1);
  }
  console.log(`Wrote ${path.relative(".", releasedFolder)}`);
}
