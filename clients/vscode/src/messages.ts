// Text for people. Names, paths and errors may come from a repository, so they never become links.
import * as vscode from "vscode";
import { SettingError } from "./settings";

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** A notification reads [label](command:id) as a link that runs a command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** A label reads $(name) as an icon. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, "\\$&");
}

/** MarkdownString.appendText would keep long lines from wrapping, and let addresses become links. */
export function asMarkdown(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, "\\$&").replace(/\s*\n\s*/g, "  \n").trim();
}

export function inform(text: string): void {
  void vscode.window.showInformationMessage(`Codelore: ${withoutLinks(text)}`);
}

export async function complain(error: unknown): Promise<void> {
  if (error instanceof vscode.CancellationError) return;
  const actions = error instanceof SettingError ? ["Open Settings"] : [];
  if (await vscode.window.showErrorMessage(`Codelore: ${withoutLinks(messageOf(error))}`, ...actions)) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "@ext:codelore.codelore");
  }
}

export function withProgress<T>(title: string, work: () => Promise<T>): Thenable<T> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: `Codelore: ${title}` }, work);
}
