// Opens the explorer on a repository that is indexed, and then always its most important part,
// down to a symbol. Prints what each step takes until it is drawn.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { launchBrowser } from "../../tests/support/browser.ts";
import { binary } from "../../tests/support/sandbox.ts";

const data = fs.mkdtempSync(path.join(tmpdir(), "codelore-bench-"));
const options = { cwd: process.argv[2], env: { ...process.env, CODELORE_DATA_DIR: data } };
const run = (...args: string[]) =>
  execFileSync(binary, args, { ...options, encoding: "utf8", stdio: "pipe" });

/** In milliseconds, at the usual 100 ticks a second. */
function cpuOf(pid: number): number {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

const browser = await launchBrowser();
const ui = spawn(binary, ["ui", "--json"], options);
try {
  const [line] = (await once(createInterface(ui.stdout), "line")) as [string];
  const { url } = JSON.parse(line) as { url: string };
  const { pid } = JSON.parse(run("status", "--json")) as { pid: number };
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });

  async function clocks(): Promise<number[]> {
    const { metrics } = await session.send("Performance.getMetrics");
    const tasks = metrics.find(({ name }) => name === "TaskDuration")!.value;
    return [performance.now(), cpuOf(pid) + cpuOf(ui.pid!), tasks * 1000];
  }

  async function untilQuiet(): Promise<void> {
    for (let last = -1; last !== cpuOf(pid); await page.waitForTimeout(1000)) last = cpuOf(pid);
  }

  console.log("| View | Nodes | Until drawn | Server's CPU | Page's CPU |\n|---|---|---|---|---|");
  for (let label: string | null = null; !label?.startsWith("Neighbours");) {
    await untilQuiet();
    const before = await clocks();
    if (label === null) await page.goto(url);
    else await page.locator(".vertex").first().press("Enter");
    const other: string = `.canvas:not([aria-label=${JSON.stringify(label ?? "")}])`;
    // A locator would poll, and so see it late.
    await page.evaluate(`new Promise((drawn) => {
      const check = () => document.querySelector(${JSON.stringify(other)}) && drawn(observer.disconnect());
      const observer = new MutationObserver(check);
      observer.observe(document, { subtree: true, childList: true, attributes: true });
      check();
    })`);
    const spent = (await clocks()).map((value, index) => `${Math.round(value - before[index])} ms`);
    label = (await page.locator(".canvas").getAttribute("aria-label"))!;
    console.log(
      `| ${[label.split(". Arrow")[0], await page.locator(".vertex").count(), ...spent].join(" | ")} |`,
    );
  }
} finally {
  await browser.close();
  ui.kill();
  run("stop");
  fs.rmSync(data, { recursive: true, force: true });
}
