// The dashboard in a browser, as a user finds things on it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { binary, type Sandbox } from "../support/sandbox.ts";

export interface LocalSite {
  origin: string;
  token: string;
  stop: () => Promise<void>;
}

/** Runs `codelore ui` in the sandbox's project until the test ends. */
export async function startUi(box: Sandbox): Promise<LocalSite> {
  const child = spawn(binary, ["ui", "--json"], {
    cwd: box.project,
    env: box.env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(child, "exit");
  const stop = async () => {
    child.kill();
    await ended;
  };
  box.beforeStop(stop);
  for await (const line of createInterface(child.stdout)) {
    const { url, token } = JSON.parse(line) as { url: string; token: string };
    return { origin: new URL(url).origin, token, stop };
  }
  throw new Error("codelore ui ended without an address");
}

type Name = string | RegExp;

export class Screen {
  readonly page: Page;
  private readonly origin: string;

  private constructor(page: Page, origin: string) {
    this.page = page;
    this.origin = origin;
  }

  /** The test fails if the page throws, breaks its security policy, or asks another origin. */
  static async open(
    t: TestContext,
    browser: Browser,
    origin: string,
    options: BrowserContextOptions = {},
  ): Promise<Screen> {
    const context = await browser.newContext({
      viewport: { width: 1360, height: 860 },
      timezoneId: "UTC",
      ...options,
    });
    context.setDefaultTimeout(60_000);
    const page = await context.newPage();
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error.stack)));
    page.on("console", (message) => {
      if (message.type() === "error" && !message.text().startsWith("Failed to load resource"))
        faults.push(message.text());
    });
    page.on(
      "request",
      (request) => request.url().startsWith(origin) || faults.push(`asked ${request.url()}`),
    );
    t.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    return new Screen(page, origin);
  }

  async visit(fragment: string): Promise<void> {
    await this.page.goto(`${this.origin}/#${fragment}`);
  }

  get fragment(): string {
    return decodeURIComponent(new URL(this.page.url()).hash.slice(1));
  }

  get panel(): Locator {
    return this.page.getByRole("complementary", { name: "Details" });
  }

  button(name: Name): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  link(name: Name): Locator {
    return this.page.getByRole("link", { name, exact: true });
  }

  region(name: string): Locator {
    return this.page.getByRole("region", { name, exact: true }).first();
  }

  /** A node of the graph, by the start of what a screen reader says of it. */
  vertex(description: string): Locator {
    return this.page.locator(`.vertex[aria-label^=${JSON.stringify(description)}]`);
  }

  /** Waits until the text is shown. */
  async sees(text: Name, within: Locator = this.page.locator("body")): Promise<void> {
    await within.filter({ hasText: text }).first().waitFor();
  }

  /** Types into the open picker, and takes its first option. */
  async pick(title: Name, text: string): Promise<void> {
    await this.page.getByRole("combobox", { name: title }).fill(text);
    await this.page.keyboard.press("Enter");
  }

  async assertLabelsAreLegible(): Promise<void> {
    const labels = await this.page.locator(".vertex .label").all();
    const boxes = (await Promise.all(labels.map((label) => label.boundingBox()))).map((box) => box!);
    const canvas = (await this.page.locator(".canvas").boundingBox())!;
    assert.ok(boxes.length > 1);
    boxes.forEach((a, i) => {
      assert.ok(a.height >= 10, `a label is ${a.height} pixels high`);
      assert.ok(a.x >= canvas.x && a.x + a.width <= canvas.x + canvas.width, "a label is cut off");
      for (const b of boxes.slice(0, i)) {
        const apart =
          a.x >= b.x + b.width || b.x >= a.x + a.width || a.y >= b.y + b.height || b.y >= a.y + a.height;
        assert.ok(apart, "two labels overlap");
      }
    });
  }
}
