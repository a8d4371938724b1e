// Headless Chromium for tests. It is the one that CODELORE_CHROMIUM names, or else one on PATH.
import * as fs from "node:fs";
import * as path from "node:path";
import { type Browser, chromium } from "playwright-core";

function findChromium(): string {
  if (process.env.CODELORE_CHROMIUM) return process.env.CODELORE_CHROMIUM;
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  for (const name of ["chromium", "chromium-browser", "google-chrome"]) {
    const found = folders.map((folder) => path.join(folder, name)).find((file) => fs.existsSync(file));
    if (found) return found;
  }
  throw new Error("These tests need Chromium. Install it, or set CODELORE_CHROMIUM to its path.");
}

/** The caller closes it. It looks up no host, so pages must be on 127.0.0.1 or localhost. */
export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: findChromium(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    ],
  });
}
