// The status bar's item, which shows the state of the active project.
import * as vscode from "vscode";
import { symbolsOf } from "./answers";
import { count } from "./messages";
import type { Project } from "./project";
import type { Projects } from "./projects";
import { serverUrl } from "./settings";

function describe({ status, problem, isUpdating }: Project): { text: string; tooltip: string } {
  if (status) {
    return {
      text: `${isUpdating ? "$(sync~spin)" : "$(type-hierarchy)"} Codelore: ${count(symbolsOf(status), "symbol")}`,
      tooltip: `${count(status.files, "file")} at ${status.revision}, on ${serverUrl() || "this machine"}`,
    };
  }
  if (isUpdating) return { text: "$(sync~spin) Codelore: indexing", tooltip: "Building the graph" };
  if (problem) return { text: "$(warning) Codelore: unavailable", tooltip: problem };
  return { text: "$(type-hierarchy) Codelore", tooltip: "Run Codelore: Build Graph to index this folder" };
}

export function showStatusBar(projects: Projects): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "Codelore";
  item.command = "codelore.statistics.focus";
  const render = () => {
    const project = projects.active ?? projects.all.at(0);
    if (!project) return item.hide();
    Object.assign(item, describe(project));
    item.backgroundColor = project.problem ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    item.show();
  };
  render();
  return vscode.Disposable.from(item, projects.onDidChange(render), vscode.window.onDidChangeActiveTextEditor(render));
}
