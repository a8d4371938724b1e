// Connects agents: VS Code's own through its MCP API, and the others through `codelore setup`.
import * as fs from "node:fs";
import * as vscode from "vscode";
import type { AgentConfig, FileChanges } from "./answers";
import { complain, inform } from "./messages";
import type { Project } from "./project";
import type { Projects } from "./projects";
import { binaryPath, settingVariables, type Tokens } from "./settings";

function hasOwnServerEntry({ folder }: Project): boolean {
  try {
    return /"codelore"\s*:/.test(fs.readFileSync(vscode.Uri.joinPath(folder.uri, ".vscode/mcp.json").fsPath, "utf8"));
  } catch {
    return false;
  }
}

export function registerMcpServers(projects: Projects, tokens: Tokens): vscode.Disposable {
  const define = ({ folder }: Project) => {
    const label = projects.all.length === 1 ? "Codelore" : `Codelore (${folder.name})`;
    return new vscode.McpStdioServerDefinition(label, binaryPath(), ["-C", folder.uri.fsPath, "mcp"], settingVariables(folder.uri));
  };
  const definitions = () => {
    try {
      return projects.all.filter((project) => !hasOwnServerEntry(project)).map(define);
    } catch {
      return []; // The status bar names the setting that is wrong.
    }
  };
  const changed = new vscode.EventEmitter<void>();
  let known = JSON.stringify(definitions());
  return vscode.Disposable.from(
    changed,
    projects.onDidChange(() => {
      const before = known;
      known = JSON.stringify(definitions());
      if (known !== before) changed.fire();
    }),
    vscode.lm.registerMcpServerDefinitionProvider("codelore", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: definitions,
      // VS Code caches definitions on disk, so the token is added only as a server starts.
      async resolveMcpServerDefinition({ label, command, args, env }: vscode.McpStdioServerDefinition) {
        return new vscode.McpStdioServerDefinition(label, command, args, { ...env, ...(await tokens.variables()) });
      },
    }),
  );
}

async function agentsOf(project: Project): Promise<AgentConfig[]> {
  return (await project.binary.json<{ agents: AgentConfig[] }>(["setup", "--print"])).agents;
}

function report({ files }: FileChanges, ifNone: string): void {
  const changes = files.filter((file) => file.change !== "unchanged").map((file) => `${file.path} ${file.change}`);
  inform(changes.length > 0 ? `${changes.join(", ")}.` : ifNone);
}

export async function copyMcpConfig(project: Project): Promise<void> {
  const choices = (await agentsOf(project)).map((agent) => ({ label: agent.title, description: agent.configPath, agent }));
  const chosen = await vscode.window.showQuickPick(choices, { placeHolder: "The agent to copy the config for" });
  if (!chosen) return;
  await vscode.env.clipboard.writeText(chosen.agent.config);
  inform(`copied the config for ${chosen.agent.configPath}.`);
}

export async function writeAgentFiles(project: Project): Promise<void> {
  const agents = await agentsOf(project);
  const anyIsSetUp = agents.some((agent) => agent.isSetUp);
  const choices = agents.map((agent) => ({
    label: agent.title,
    description: `${agent.configPath}, ${agent.rulesPath}`,
    picked: anyIsSetUp ? agent.isSetUp : agent.found,
    name: agent.agent,
  }));
  const chosen = await vscode.window.showQuickPick(choices, {
    canPickMany: true,
    placeHolder: "The agents to write MCP config and rules for",
  });
  if (!chosen?.length) return;
  report(await project.binary.json(["setup", ...chosen.map((agent) => agent.name)]), "the agents' files are up to date.");
}

export async function clearAgentFiles(project: Project): Promise<void> {
  const detail = "Your own text in those files stays, and so do the index and the knowledge.";
  const question = "Remove the MCP config and rules that Codelore wrote for agents?";
  if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, "Remove"))) return;
  report(await project.binary.json(["clear"]), "nothing to remove.");
}

/** Asks once in each workspace, after the first index, unless an agent is set up already. */
export function offerAgentSetUp(projects: Projects, { workspaceState, globalState }: vscode.ExtensionContext): vscode.Disposable {
  const offered = "offeredAgentSetUp";
  const offer = async (project: Project) => {
    if (workspaceState.get(offered) || globalState.get(offered)) return;
    await workspaceState.update(offered, true);
    if ((await agentsOf(project)).some((agent) => agent.isSetUp)) return;
    const question = "Codelore has indexed this workspace. Connect your coding agents to it?";
    const answer = await vscode.window.showInformationMessage(question, "Set Up Agents", "Never Ask");
    if (answer === "Set Up Agents") await writeAgentFiles(project);
    if (answer === "Never Ask") await globalState.update(offered, true);
  };
  const listener = projects.onDidChange(() => {
    const indexed = projects.all.find((project) => project.status);
    if (!indexed) return;
    listener.dispose();
    offer(indexed).catch(complain);
  });
  return listener;
}
