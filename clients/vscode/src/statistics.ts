// The sidebar: what each project's graph holds, what was left out, and what agents saved.
import * as vscode from "vscode";
import { symbolsOf, type Status } from "./answers";
import { count } from "./messages";
import type { Project } from "./project";
import type { Projects } from "./projects";
import { serverUrl } from "./settings";

interface Row extends vscode.TreeItem {
  children?: Row[];
}

function row(label: string, value: string | number, icon?: string, children: Row[] = []): Row {
  const { Collapsed, None } = vscode.TreeItemCollapsibleState;
  const description = value.toLocaleString("en");
  return {
    label,
    description,
    tooltip: `${label} ${description}`.trim(),
    iconPath: icon ? new vscode.ThemeIcon(icon) : undefined,
    collapsibleState: children.length > 0 ? Collapsed : None,
    children,
  };
}

function running(command: string, item: Row, ...args: unknown[]): Row {
  return { ...item, command: { command, title: "", arguments: args } };
}

/** The share is of the calls that may stay in the project. */
function callRow({ callSites }: Status): Row {
  const inside = callSites.resolved + callSites.possible + callSites.unresolved;
  const share = inside > 0 ? `${Math.floor((100 * callSites.resolved) / inside)}% resolved` : "none";
  const states = Object.entries(callSites).map(([state, calls]) => row(state, calls));
  return row("Calls", share, "call-outgoing", states);
}

function graphRows(project: Project, status: Status): Row[] {
  const byKind = (counts: Status["nodes"]) => counts.map((entry) => row(entry.kind, entry.count));
  const languages = status.languages.map(({ name, files }) => row(name || "other", files));
  const symbols = status.nodes.filter(({ kind }) => kind !== "File" && kind !== "Package");
  const edges = status.edges.reduce((sum, entry) => sum + entry.count, 0);
  const skipped = status.skipped.map((file) => running("vscode.open", row(file.path, file.reason), project.uriOf(file.path)));
  return [
    ...status.warnings.map((warning) => row(warning, "", "warning")),
    row("Revision", status.revision, "git-commit"),
    row("Files", status.files, "files", languages),
    row("Symbols", symbolsOf(status), "symbol-method", byKind(symbols)),
    row("Edges", edges, "type-hierarchy", byKind(status.edges)),
    callRow(status),
    row("Skipped files", status.skippedTotal, "exclude", skipped),
  ];
}

function rowsOf(project: Project): Row[] {
  const { status, usage, problem } = project;
  const server = serverUrl() ? [row("Server", serverUrl(), "server")] : [];
  if (!status) {
    if (project.isUpdating) return [row("Indexing", "", "sync~spin")];
    return [
      ...(problem ? [running("codelore.showLog", row(problem, "", "error"))] : []),
      ...server,
      ...(serverUrl() ? [running("codelore.signIn", row("Sign in", "", "key"))] : []),
      running("codelore.buildGraph", row("Build the graph", "", "refresh"), project),
    ];
  }
  const rows = [...server, ...graphRows(project, status)];
  if (status.semanticSearch) {
    const { state, problem } = status.semanticSearch;
    rows.push({ ...row("Search by meaning", state, "sparkle"), tooltip: problem || undefined });
  }
  if (usage?.total.calls) {
    const saved = `about ${usage.total.tokensSaved.toLocaleString("en")} in ${count(usage.total.calls, "call")}`;
    rows.push(running("codelore.showUsageReport", row("Tokens saved", saved, "graph"), project));
  }
  return rows;
}

export function showStatistics(projects: Projects): vscode.Disposable {
  const folderRow = (project: Project): Row => ({
    ...row(project.folder.name, "", "root-folder", rowsOf(project)),
    collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
  });
  return vscode.window.registerTreeDataProvider<Row>("codelore.statistics", {
    onDidChangeTreeData: projects.onDidChange,
    getTreeItem: (item) => item,
    getChildren(parent) {
      if (parent) return parent.children;
      return projects.all.length === 1 ? rowsOf(projects.all[0]) : projects.all.map(folderRow);
    },
  });
}
