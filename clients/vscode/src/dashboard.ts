// Shows the dashboard's views in editor tabs. `codelore ui` says where the dashboard is.
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import { withProgress } from "./messages";
import type { Project } from "./project";
import { serverUrl, type Tokens } from "./settings";

const titles = { explore: "Graph Explorer", context: "Agent Context Preview" };
type View = keyof typeof titles;

interface Site {
  url: URL;
  /** What `codelore ui` wants the page to have, such as its token. */
  parameters: URLSearchParams;
  process: ChildProcess;
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function frame(url: URL, title: string): string {
  return `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; frame-src ${escapeHtml(url.origin)}">
<iframe src="${escapeHtml(url.href)}" title="${title}" allow="clipboard-write"
  style="position: fixed; inset: 0; width: 100%; height: 100%; border: 0"></iframe>`;
}

async function startSite({ binary }: Project): Promise<Site> {
  const process = await binary.start(["ui", "--json"]);
  const firstLine = once(createInterface(process.stdout), "line").then(([line]) => line as string);
  const url = new URL((JSON.parse(await Promise.race([firstLine, binary.outputOf(process)])) as { url: string }).url);
  const parameters = new URLSearchParams(url.hash.replace(/^#(\/[^?]*\??)?/, ""));
  url.hash = "";
  // In a remote window this forwards the port.
  const reachable = await vscode.env.asExternalUri(vscode.Uri.parse(url.href));
  return { url: new URL(reachable.toString(true)), parameters, process };
}

export class Dashboard implements vscode.Disposable {
  private readonly panels = new Map<string, vscode.WebviewPanel>();
  private readonly listener = vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration("codelore.serverUrl")) this.close();
  });

  constructor(private readonly tokens: Tokens) {}

  dispose(): void {
    this.listener.dispose();
    this.close();
  }

  close(): void {
    for (const panel of [...this.panels.values()]) panel.dispose();
  }

  /** The tab's `codelore ui` ends with the tab. */
  async show(project: Project, view: View): Promise<void> {
    const key = `${view} ${project.folder.uri}`;
    const open = this.panels.get(key);
    if (open) return open.reveal();
    const { url, parameters, process } = await withProgress("starting the dashboard", () => startSite(project));
    const token = await this.tokens.current();
    if (token && !parameters.has("token")) parameters.set("token", token);
    if (serverUrl() && project.status) parameters.set("repo", project.status.repository);
    const { Light, HighContrastLight } = vscode.ColorThemeKind;
    parameters.set("theme", [Light, HighContrastLight].includes(vscode.window.activeColorTheme.kind) ? "light" : "dark");
    url.hash = `/${view}?${parameters}`;

    this.panels.get(key)?.dispose();
    const options = { enableScripts: true, enableForms: true, retainContextWhenHidden: true, localResourceRoots: [] };
    const panel = vscode.window.createWebviewPanel("codelore.dashboard", titles[view], vscode.ViewColumn.Active, options);
    panel.webview.html = frame(url, titles[view]);
    panel.onDidDispose(() => {
      this.panels.delete(key);
      process.kill();
    });
    this.panels.set(key, panel);
  }
}
