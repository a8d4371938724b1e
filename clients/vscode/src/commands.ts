// The commands of the palette.
import * as vscode from "vscode";
import { clearAgentFiles, copyMcpConfig, writeAgentFiles } from "./agents";
import { symbolsOf } from "./answers";
import type { Dashboard } from "./dashboard";
import { complain, count, inform, withProgress } from "./messages";
import { Project } from "./project";
import type { Projects } from "./projects";
import type { Reports } from "./reports";
import { searchSymbol } from "./search";
import { serverUrl, SettingError, type Tokens } from "./settings";

export interface Parts {
  projects: Projects;
  reports: Reports;
  dashboard: Dashboard;
  tokens: Tokens;
  log: vscode.LogOutputChannel;
}

async function build(project: Project): Promise<void> {
  const status = await project.update();
  await project.moveBaseline();
  inform(`${count(status.files, "file")} and ${count(symbolsOf(status), "symbol")} at ${status.revision}.`);
}

async function rebuild(project: Project): Promise<void> {
  await withProgress("rebuilding", () => project.binary.text(["index", "--full"]));
  await build(project);
}

async function showContext(project: Project, reports: Reports): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const task = await vscode.window.showInputBox({
    prompt: "The task, issue or error to find the code for",
    placeHolder: "Such as: how are redirects followed",
    value: editor?.document.getText(editor.selection),
  });
  if (!task?.trim()) return;
  const options = { input: JSON.stringify({ task }), isCounted: true };
  const text = await withProgress("exploring", () => project.binary.text(["call", "explore", "-"], options));
  await reports.show(project, "Context", text);
  if (await vscode.window.showInformationMessage("Codelore: this is what an agent gets for the task.", "Copy")) {
    await vscode.env.clipboard.writeText(text);
  }
}

async function showChanges(project: Project, reports: Reports): Promise<void> {
  await project.update();
  await reports.show(project, "Changes", await project.binary.text(["diff", project.baseline]));
  await project.moveBaseline();
}

async function signIn({ tokens, projects }: Parts): Promise<void> {
  if (!serverUrl()) throw new SettingError("Set codelore.serverUrl to the team server's address first.");
  const token = await vscode.window.showInputBox({
    prompt: `Your token for ${serverUrl()}. An admin makes one with "codelore token create".`,
    placeHolder: "Token",
    password: true,
    ignoreFocusOut: true,
  });
  if (!token?.trim()) return;
  await tokens.store(token.trim());
  await Promise.all(projects.all.map((project) => project.update()));
  inform(`signed in to ${serverUrl()}.`);
}

async function signOut({ tokens, projects, dashboard }: Parts): Promise<void> {
  await tokens.forget();
  dashboard.close();
  await projects.updateAll();
}

export function registerCommands(parts: Parts): vscode.Disposable {
  const { projects, reports, dashboard, log } = parts;
  const inProject = (run: (project: Project) => unknown) => async (given: unknown) => {
    const project = given instanceof Project ? given : await projects.choose();
    if (project) await run(project);
  };
  const commands: Record<string, (given: unknown) => Promise<void>> = {
    buildGraph: inProject(build),
    forceRebuild: inProject(rebuild),
    showGraphExplorer: inProject((project) => dashboard.show(project, "explore")),
    showContextPreview: inProject((project) => dashboard.show(project, "context")),
    searchSymbol: inProject(searchSymbol),
    copyMcpConfig: inProject(copyMcpConfig),
    getContextForTask: inProject((project) => showContext(project, reports)),
    updateAfterAgentRun: inProject((project) => showChanges(project, reports)),
    regenerateAgentFiles: inProject(writeAgentFiles),
    showUsageReport: inProject(async (project) => reports.show(project, "Usage", await project.binary.text(["usage"]))),
    clearConfiguration: inProject(clearAgentFiles),
    signIn: () => signIn(parts),
    signOut: () => signOut(parts),
    showLog: async () => log.show(),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`codelore.${name}`, (given) => run(given).catch(complain)),
    ),
  );
}
