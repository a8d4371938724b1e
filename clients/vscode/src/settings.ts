// The extension's settings and the team server's token, as the binary takes them.
import * as fs from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

/** A failure that a setting can mend. */
export class SettingError extends Error {}

/** These have the scope "machine" in package.json, so that no workspace can give them. */
function machineSetting(name: "binaryPath" | "serverUrl"): string {
  return String(vscode.workspace.getConfiguration("codelore").get(name) ?? "").trim();
}

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Always absolute: a relative path would lead into the workspace. */
export function binaryPath(): string {
  const given = machineSetting("binaryPath").replace(/^~(?=\/)/, () => homedir());
  if (given) {
    if (!path.isAbsolute(given)) throw new SettingError(`codelore.binaryPath must be an absolute path, not ${given}`);
    if (!isProgram(given)) throw new SettingError(`codelore.binaryPath names no program: ${given}`);
    return given;
  }
  const found = [...(process.env.PATH ?? "").split(path.delimiter), path.join(homedir(), ".local", "bin")]
    .map((folder) => path.join(folder, "codelore"))
    .find((file) => path.isAbsolute(file) && isProgram(file));
  if (!found) throw new SettingError("The codelore binary was not found. Install it, or set codelore.binaryPath.");
  return found;
}

/** Empty if this machine does the indexing. */
export function serverUrl(): string {
  return machineSetting("serverUrl").replace(/\/+$/, "");
}

export function rebuildsOnSave(folder: vscode.Uri): boolean {
  return vscode.workspace.getConfiguration("codelore", folder).get("autoRebuildOnSave", true);
}

const variables = {
  maxGraphDepth: "CODELORE_MAX_DEPTH",
  maxTokenBudget: "CODELORE_MAX_TOKENS",
  excludePatterns: "CODELORE_EXCLUDES",
  indexDependencySymbols: "CODELORE_INDEX_DEPENDENCY_SYMBOLS",
  supportedExtensions: "CODELORE_EXTENSIONS",
};

function asVariable(name: string, value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value);
  const items = Array.isArray(value) ? value.map(String) : Object.entries(value).map((pair) => pair.join("="));
  const parted = items.find((item) => item.includes(","));
  if (parted) throw new SettingError(`An entry of codelore.${name} cannot have a comma: ${parted}`);
  return items.join(",");
}

/** Only settings that someone gave count, so that the defaults do not override .codelore.toml. */
export function settingVariables(folder: vscode.Uri): Record<string, string> {
  const settings = vscode.workspace.getConfiguration("codelore", folder);
  const given: Record<string, string> = serverUrl() ? { CODELORE_SERVER: serverUrl() } : {};
  for (const [name, variable] of Object.entries(variables)) {
    const origins = settings.inspect(name);
    const value = origins?.workspaceFolderValue ?? origins?.workspaceValue ?? origins?.globalValue;
    if (value !== undefined && value !== null) given[variable] = asVariable(name, settings.get(name));
  }
  return given;
}

/** A token is kept under its server's address, so that it is never sent to another. */
export class Tokens {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  private get key(): string {
    return `token ${serverUrl()}`;
  }

  async current(): Promise<string | undefined> {
    return serverUrl() ? this.secrets.get(this.key) : undefined;
  }

  async variables(): Promise<Record<string, string>> {
    const token = await this.current();
    return token ? { CODELORE_TOKEN: token, CODELORE_TOKEN_FILE: "" } : {};
  }

  async store(token: string): Promise<void> {
    await this.secrets.store(this.key, token);
  }

  async forget(): Promise<void> {
    await this.secrets.delete(this.key);
  }
}
