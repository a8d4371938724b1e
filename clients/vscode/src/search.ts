// Searches for symbols as the user types, and opens the one chosen.
import * as vscode from "vscode";
import type { CodeNode } from "./answers";
import { messageOf, withoutIcons } from "./messages";
import type { Project } from "./project";

interface Hit extends vscode.QuickPickItem {
  node?: CodeNode;
}

const icons: Record<string, string> = {
  Class: "symbol-class",
  File: "file",
  Interface: "symbol-interface",
  Type: "symbol-structure",
  Variable: "symbol-variable",
};

async function hitsFor(project: Project, query: string, cancellation: vscode.CancellationToken): Promise<Hit[]> {
  if (!query) return [];
  try {
    const { hits } = await project.binary.tool<{ hits: CodeNode[] }>("search", { query, limit: 30 }, { cancellation });
    if (hits.length === 0) return [{ label: "No symbol matches", alwaysShow: true }];
    return hits.map((node) => ({
      label: withoutIcons(node.qualifiedName),
      description: withoutIcons(`${node.filePath}:${node.startLine}`),
      detail: withoutIcons(node.details?.signature ?? ""),
      iconPath: new vscode.ThemeIcon(icons[node.kind] ?? "symbol-method"),
      alwaysShow: true,
      node,
    }));
  } catch (error) {
    return [{ label: withoutIcons(messageOf(error)), iconPath: new vscode.ThemeIcon("error"), alwaysShow: true }];
  }
}

export function searchSymbol(project: Project): void {
  // Without sortByLabel, which the API's types leave out, VS Code would reorder the ranked hits.
  const picker = Object.assign(vscode.window.createQuickPick<Hit>(), { sortByLabel: false });
  picker.placeholder = "A symbol's name, or what it does";
  let search: vscode.CancellationTokenSource | undefined;
  picker.onDidChangeValue(async (query) => {
    search?.cancel();
    const { token } = (search = new vscode.CancellationTokenSource());
    picker.busy = true;
    const hits = await hitsFor(project, query.trim(), token);
    if (token.isCancellationRequested) return;
    picker.items = hits;
    picker.busy = false;
  });
  picker.onDidAccept(() => {
    const node = picker.selectedItems.at(0)?.node;
    if (!node) return;
    const start = new vscode.Position(Math.max(node.startLine - 1, 0), 0);
    void vscode.commands.executeCommand("vscode.open", project.uriOf(node.filePath), { selection: new vscode.Range(start, start) });
    picker.hide();
  });
  picker.onDidHide(() => {
    search?.cancel();
    picker.dispose();
  });
  picker.show();
}
