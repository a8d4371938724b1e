// code-server with the packaged extension installed, and a browser that works it as a user would.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import type { FrameLocator, Locator, Page } from "playwright-core";
import { launchBrowser } from "../support/browser.ts";
import { callDev, programsOf } from "../support/dev.ts";
import type { Sandbox } from "../support/sandbox.ts";

const quietSettings = {
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "remote.autoForwardPorts": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.editor.useModal": "off",
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export class Editor {
  readonly page: Page;
  private readonly box: Sandbox;

  private constructor(box: Sandbox, page: Page) {
    this.box = box;
    this.page = page;
  }

  /** Opens the sandbox's project, not yet trusted. It ends with the sandbox. */
  static async open(box: Sandbox, machineSettings: object): Promise<Editor> {
    const vsix = path.join(box.root, "codelore.vsix");
    const [programs] = await Promise.all([programsOf("editor"), callDev("package_extension", vsix)]);
    const program = path.join(programs, "code-server");
    const env = { ...box.env, PATH: `${programs}:${box.env.PATH}`, EXTENSIONS_GALLERY: "{}" };
    const flags = ["--user-data-dir", path.join(box.root, "editor"), "--disable-telemetry", "--disable-update-check"];
    box.write(
      { "editor/User/settings.json": JSON.stringify(quietSettings), "editor/Machine/settings.json": JSON.stringify(machineSettings) },
      box.root,
    );
    await promisify(execFile)(program, [...flags, "--install-extension", vsix], { env });

    const server = spawn(program, [...flags, "--auth", "none", "--bind-addr", "127.0.0.1:0"], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const ended = once(server, "exit");
    const killServer = () => void (server.exitCode === null && !server.signalCode && process.kill(-server.pid!, "SIGKILL"));
    process.once("exit", killServer);
    box.beforeStop(() => (killServer(), ended));
    let url: string | undefined;
    for await (const line of createInterface(server.stdout)) {
      if ((url = /listening on (http:\S+)/.exec(line)?.[1])) break;
    }
    assert.ok(url, "code-server did not start");
    server.stdout.resume();

    const browser = await launchBrowser();
    box.beforeStop(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, permissions: ["clipboard-read", "clipboard-write"] });
    page.setDefaultTimeout(60_000);
    await page.goto(`${url}?folder=${encodeURIComponent(box.project)}`, { waitUntil: "commit" });
    await page.locator(".statusbar-item").first().waitFor({ timeout: 180_000 });
    return new Editor(box, page);
  }

  setMachineSettings(settings: object): void {
    fs.writeFileSync(path.join(this.box.root, "editor/Machine/settings.json"), JSON.stringify(settings));
  }

  /** Waits until an element that fits the selector shows the text. */
  async see(selector: string, text: string | RegExp): Promise<Locator> {
    const found = this.page.locator(selector, { hasText: text }).filter({ visible: true }).first();
    await found.waitFor();
    return found;
  }

  async click(selector: string, text: string | RegExp): Promise<void> {
    await (await this.see(selector, text)).click();
  }

  pick(text: string | RegExp): Promise<void> {
    return this.click(".quick-input-list .monaco-list-row", text);
  }

  /** Types into the quick input whose placeholder has that text. */
  async answer(question: string, text: string): Promise<void> {
    await this.page.locator(`.quick-input-widget input[placeholder*="${question}"]`).fill(text);
  }

  private async quickOpen(text: string, choice: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(text);
    await this.pick(choice);
  }

  run(command: string): Promise<void> {
    return this.quickOpen(`>${command}`, command);
  }

  async openFile(name: string): Promise<void> {
    await this.quickOpen(name, name);
    await this.focusIsIn(name);
  }

  /** Keys that come earlier are lost. */
  async focusIsIn(name: string): Promise<void> {
    await this.page.locator(`.editor-instance .monaco-editor.focused[data-uri$="/${name}"] .view-line`).first().waitFor();
  }

  /** Waits for a notification, and dismisses all. */
  async notified(text: string | RegExp): Promise<void> {
    await this.see(".notification-list-item-message", text);
    await this.run("Notifications: Clear All Notifications");
  }

  /** The active editor shows a no-break space for each space. */
  editorShows(text: string): Promise<Locator> {
    return this.see(".editor-instance .view-line", new RegExp(text.replaceAll(" ", "\\s")));
  }

  /** By position, since the editor draws a link anew as soon as the pointer is over it. */
  async followLink(text: string): Promise<void> {
    const { x, y } = (await (await this.see(".detected-link", text)).boundingBox())!;
    await this.page.keyboard.down("Control");
    await this.page.mouse.click(x + 10, y + 8);
    await this.page.keyboard.up("Control");
  }

  async hoverAt(line: number, column: number): Promise<void> {
    await this.quickOpen(`:${line}:${column}`, `line ${line}`);
    await this.run("Show or Focus Hover");
  }

  /** With the mouse, since keys that a framed page gets never reach the editor. */
  async closeTab(): Promise<void> {
    await this.page.locator(".tab.active .codicon-close").click();
  }

  /** The page that the visible webview frames. */
  get framed(): FrameLocator {
    return this.page.locator("iframe.webview:visible").contentFrame().locator("#active-frame").contentFrame().locator("iframe").contentFrame();
  }

  /** Kept only if CODELORE_SCREENSHOTS names a folder. */
  async screenshot(name: string): Promise<void> {
    const folder = process.env.CODELORE_SCREENSHOTS;
    if (folder) await this.page.screenshot({ path: path.join(folder, `vscode-${name}.png`) });
  }
}
