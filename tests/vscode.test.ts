// The packaged VS Code extension, in code-server, against the real binary.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { shop } from "./support/projects.ts";
import { binary, Sandbox } from "./support/sandbox.ts";
import { TeamServer } from "./support/server.ts";
import { Editor } from "./vscode/editor.ts";

const statusBar = ".statusbar-item";
const sidebar = ".sidebar .monaco-list-row";
const button = ".monaco-button";

test("the VS Code extension", async (t) => {
  const box = new Sandbox(t, { ...shop, "logo.bin": Buffer.from([0, 1, 2]), "old.es6": "function legacy() {}\n" });
  const inProject = (name: string) => path.join(box.project, name);
  const planted = { "codelore.binaryPath": inProject("planted"), "codelore.serverUrl": "http://127.0.0.1:1" };
  const setWorkspaceSettings = (settings: object) => box.write({ ".vscode/settings.json": JSON.stringify({ ...planted, ...settings }) });
  box.write({ planted: '#!/bin/sh\ntouch "$0.ran"\n', ".gitignore": ".vscode/\n" });
  fs.chmodSync(inProject("planted"), 0o755);
  setWorkspaceSettings({});
  box.commit("Start");
  const editor = await Editor.open(box, { "codelore.binaryPath": binary });
  const { page } = editor;
  // Each step builds on the last, so a failure ends the test.
  const step = async (name: string, body: () => Promise<void>) => {
    let passed = false;
    await t.test(name, () => body().then(() => void (passed = true)));
    if (!passed) await editor.screenshot(`failed-${name.replace(/\W+/g, "-")}`);
    assert.ok(passed, name);
  };

  await step("waits for trust, then indexes with the user's binary and not the workspace's", async () => {
    await editor.click(statusBar, "Restricted Mode");
    await editor.see(button, /^Trust$/);
    assert.ok(!fs.existsSync(box.env.CODELORE_DATA_DIR));
    await editor.click(button, /^Trust$/);
    await editor.see(statusBar, "Codelore: 5 symbols");
    await editor.run("View: Close All Editors");
    assert.ok(!fs.existsSync(inProject("planted.ran")));
    assert.equal(box.git(["status", "--porcelain"]), "");
  });

  await step("offers to set up agents, and regenerates and clears their files", async () => {
    await editor.click(button, "Set Up Agents");
    await editor.pick("Claude Code");
    await editor.click(button, "OK");
    await editor.notified(".mcp.json created, CLAUDE.md created");
    const rules = fs.readFileSync(inProject("CLAUDE.md"), "utf8");
    box.write({ "CLAUDE.md": rules.replace("## Codelore", "## Stale") });
    await editor.run("Codelore: Regenerate Agent Files");
    await editor.click(button, "OK");
    await editor.notified("CLAUDE.md updated");
    assert.equal(fs.readFileSync(inProject("CLAUDE.md"), "utf8"), rules);
    await editor.run("Codelore: Clear Configuration");
    await editor.click(button, "Remove");
    await editor.notified("CLAUDE.md removed");
    assert.equal(box.git(["status", "--porcelain"]), "");
  });

  await step("shows statistics, and keeps them up on save", async () => {
    await editor.click(statusBar, "Codelore");
    await editor.see(sidebar, /Calls\s*100% resolved/);
    await editor.openFile("prices.py");
    await page.keyboard.press("Control+End");
    await page.keyboard.insertText("\ndef add_tax(price): return price\n");
    await editor.editorShows("def add_tax");
    await page.keyboard.press("Control+S");
    await editor.see(sidebar, /Symbols\s*6/);
    await editor.see(statusBar, "Codelore: 6 symbols");
  });

  await step("searches for a symbol and opens it", async () => {
    await editor.run("Codelore: Search Symbol");
    await editor.answer("name", "total");
    await editor.pick("Cart.total");
    await editor.focusIsIn("cart.py");
    await editor.see(statusBar, "Ln 5, Col 1");
  });

  await step("quotes the team's notes on hover, as text", async () => {
    const note = "Cart.total rounds down. <b>Bold</b> [link](command:codelore.clearConfiguration) ![picture](x.png) &amp; www.example.com";
    await box.ask("knowledge", "store", note, "--source", "review");
    await editor.hoverAt(5, 11);
    const hover = await editor.see(".monaco-hover", /1\snote\sabout\sCart.total/);
    assert.ok((await hover.innerText()).replace(/\s/g, " ").includes(note));
    assert.equal(await hover.locator("a[data-href], b, img").count(), 0);
    await editor.screenshot("hover");
    await page.keyboard.press("Escape");

    // At a call, in a text whose lines have moved since it was saved.
    await editor.focusIsIn("cart.py");
    await page.keyboard.press("Control+Home");
    await page.keyboard.insertText("\n\n");
    await editor.hoverAt(12, 21);
    await editor.see(".monaco-hover", /rounds\sdown.*review/s);
    await editor.run("File: Revert File");
  });

  await step("builds, rebuilds, and shows what an agent changed since", async () => {
    await editor.run("Codelore: Force Rebuild");
    await editor.notified(/6 symbols at main@\w+\+edits/);
    box.write({ "shop/prices.py": "def add_tax(price): return price\n" });
    await editor.run("Codelore: Update Graph After Agent Run");
    await editor.editorShows("symbols 1,.*dangling calls 1");
    await editor.editorShows("shop/prices.py:1 apply_discount");
    await editor.screenshot("changes");
    await editor.run("Codelore: Update Graph After Agent Run");
    await editor.editorShows("no differences|files 0");
    box.git(["checkout", "."]);
    await editor.run("Codelore: Build Graph");
    await editor.notified(/5 symbols at main@\w+\./);
  });

  await step("gets a task's context, and counts only that as usage", async () => {
    await editor.run("Codelore: Get Context for Task");
    await editor.answer("redirects", "--apply the discount");
    await page.keyboard.press("Enter");
    await editor.editorShows("shop/prices.py:1-3 def apply_discount");
    await editor.click(button, "Copy");
    await page.waitForFunction("navigator.clipboard.readText().then((text) => text.includes('def apply_discount'))");
    await editor.followLink("shop/prices.py:1");
    await editor.focusIsIn("prices.py");
    await editor.run("Codelore: Show Usage Report");
    await editor.editorShows("^explore +1 ");
    await editor.editorShows("^total +1 ");
  });

  await step("copies an agent's MCP config", async () => {
    await editor.run("Codelore: Copy MCP Config");
    await editor.pick("Cursor");
    await editor.notified("copied the config");
    const config = JSON.parse(await page.evaluate<string>("navigator.clipboard.readText()"));
    assert.equal(config.mcpServers.codelore.command, binary);
  });

  await step("registers an MCP server that VS Code can start", async () => {
    await editor.run("MCP: List Servers");
    await editor.pick("Codelore");
    await editor.pick("Start Server");
    await editor.see(".panel .view-line", /Discovered\s7\stools/);
    await editor.run("View: Toggle Panel Visibility");
  });

  await step("passes the settings on, and names a wrong one", async () => {
    setWorkspaceSettings({ "codelore.excludePatterns": ["tests/", "cart.py"], "codelore.supportedExtensions": { ".es6": "javascript" } });
    await editor.see(statusBar, "Codelore: 2 symbols");
    setWorkspaceSettings({ "codelore.maxTokenBudget": 1 });
    await editor.see(statusBar, "Codelore: unavailable");
    await editor.see(sidebar, "max_tokens must be a whole number from 50");
    setWorkspaceSettings({});
    await editor.see(statusBar, "Codelore: 5 symbols");
  });

  await step("shows the dashboard's explorer and context preview", async () => {
    await editor.run("Codelore: Show Graph Explorer");
    await editor.framed.getByLabel(/^(Folder shop|File .*cart\.py)/).first().waitFor();
    await editor.screenshot("explorer");
    await editor.closeTab();
    await editor.run("Codelore: Show Agent Context Preview");
    await editor.framed.getByLabel("Task").fill("apply the discount");
    await editor.framed.getByLabel("Task").press("Control+Enter");
    await editor.framed.getByText("def apply_discount").first().waitFor();
    await editor.closeTab();
  });

  await step("asks a team server, with a token that is in no settings file", async () => {
    const server = await TeamServer.start();
    box.beforeStop(() => server.stop());
    const repository = await server.addRepository("shop", shop);
    await server.askTool("knowledge", { action: "store", text: "Cart.total is audited by the whole team", repo: "shop" });
    await box.ask("stop");
    box.git(["remote", "add", "origin", repository.url]);
    box.git(["fetch", repository.folder, "main"]);
    box.git(["reset", "--hard", "FETCH_HEAD"]);
    box.write({ "shop/tax.py": "def add_tax(price): return price\n" });

    editor.setMachineSettings({ "codelore.binaryPath": binary, "codelore.serverUrl": server.url });
    await editor.click(sidebar, "Sign in");
    await editor.answer("Token", server.adminToken);
    await page.keyboard.press("Enter");
    await editor.notified("signed in");
    await editor.see(statusBar, "Codelore: 6 symbols");
    const search = await box.runProgram("grep", ["-rlF", server.adminToken, box.root]);
    assert.deepEqual([search.code, search.stdout], [1, ""]);

    await editor.openFile("cart.py");
    await editor.hoverAt(5, 11);
    await editor.see(".monaco-hover", /audited\sby\sthe\swhole\steam/);
    box.write({ "shop/fees.py": "def add_fee(price): return price + 1\n" });
    await editor.run("Codelore: Update Graph After Agent Run");
    await editor.editorShows("shop/fees.py:1 add_fee");
    await editor.run("Codelore: Show Graph Explorer");
    await editor.framed.getByLabel(/^(Folder shop|File .*cart\.py)/).first().waitFor();
    await editor.screenshot("server");
    await editor.closeTab();
    await editor.run("Codelore: Sign Out of Team Server");
    await editor.see(statusBar, "Codelore: unavailable");
  });
});
