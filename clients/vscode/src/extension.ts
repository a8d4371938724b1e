// The entry point. The extension holds no graph: each answer comes from the codelore binary, which
// asks its background process or a team server. VS Code activates it in trusted workspaces only.
import * as vscode from "vscode";
import { offerAgentSetUp, registerMcpServers } from "./agents";
import { registerCommands } from "./commands";
import { Dashboard } from "./dashboard";
import { showKnowledgeOnHover } from "./hover";
import { Projects } from "./projects";
import { Reports } from "./reports";
import { Tokens } from "./settings";
import { showStatistics } from "./statistics";
import { showStatusBar } from "./status_bar";

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Codelore", { log: true });
  const tokens = new Tokens(context.secrets);
  const projects = new Projects(tokens, log);
  const reports = new Reports();
  const dashboard = new Dashboard(tokens);
  context.subscriptions.push(
    log,
    projects,
    reports,
    dashboard,
    registerCommands({ projects, reports, dashboard, tokens, log }),
    showStatusBar(projects),
    showStatistics(projects),
    showKnowledgeOnHover(projects, log),
    registerMcpServers(projects, tokens),
    offerAgentSetUp(projects, context),
  );
}
