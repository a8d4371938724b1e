// One workspace folder: where its files are, and the state of its graph.
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { hostname } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import type { Status, Usage } from "./answers";
import { Binary } from "./binary";
import { messageOf } from "./messages";
import { serverUrl, type Tokens } from "./settings";

function realPathOf(folder: string): string {
  try {
    return fs.realpathSync(folder);
  } catch {
    return folder;
  }
}

function checkoutOf(folder: string): string | undefined {
  if (fs.existsSync(path.join(folder, ".git"))) return folder;
  return folder === path.dirname(folder) ? undefined : checkoutOf(path.dirname(folder));
}

export class Project {
  readonly binary: Binary;
  status?: Status;
  usage?: Usage;
  /** Why the last update failed. */
  problem?: string;

  private readonly realFolder: string;
  /** What the graph's paths are relative to. It may lie above the folder. */
  private readonly root: string;
  private updates: Promise<unknown> = Promise.resolve();
  private pendingUpdates = 0;
  /** By the server's address. */
  private readonly baselines = new Map<string, string>();

  constructor(
    readonly folder: vscode.WorkspaceFolder,
    tokens: Tokens,
    private readonly log: vscode.LogOutputChannel,
    private readonly onChange: () => void,
  ) {
    this.binary = new Binary(folder.uri, tokens, log);
    this.realFolder = realPathOf(folder.uri.fsPath);
    this.root = checkoutOf(this.realFolder) ?? this.realFolder;
  }

  get isUpdating(): boolean {
    return this.pendingUpdates > 0;
  }

  /** A file of the folder keeps the folder's spelling, so that no second editor opens for it. */
  uriOf(graphPath: string): vscode.Uri {
    const file = path.join(this.root, graphPath);
    const relative = path.relative(this.realFolder, file);
    return relative.startsWith("../") ? vscode.Uri.file(file) : vscode.Uri.joinPath(this.folder.uri, relative);
  }

  graphPathOf(file: vscode.Uri): string {
    return path.relative(this.root, path.join(this.realFolder, path.relative(this.folder.uri.fsPath, file.fsPath)));
  }

  /** The mark or revision that an agent's changes are compared with. */
  get baseline(): string {
    return this.baselines.get(serverUrl()) ?? "HEAD";
  }

  /** On a team server a mark needs the right to write. A reader's baseline is the last commit. */
  async moveBaseline(): Promise<void> {
    const server = serverUrl();
    const mark = `vscode-${createHash("sha256").update(`${hostname()} ${this.realFolder}`).digest("hex").slice(0, 8)}`;
    try {
      await this.binary.text(["mark", mark]);
      this.baselines.set(server, mark);
    } catch (error) {
      if (!server) throw error;
      this.log.info(`Changes are shown against HEAD: ${messageOf(error)}`);
      this.baselines.set(server, "HEAD");
    }
  }

  /** Brings the graph and the statistics up to date. Updates take turns. */
  update(): Promise<Status> {
    this.pendingUpdates++;
    this.onChange();
    const update = this.updates.then(() => this.runUpdate());
    this.updates = update.catch(() => {});
    return update;
  }

  /** A failure shows in the status bar only. An update that waits already will see every change. */
  async updateQuietly(): Promise<void> {
    if (this.pendingUpdates < 2) void this.update();
    await this.updates;
  }

  private async runUpdate(): Promise<Status> {
    try {
      this.status = await this.binary.json<Status>(["status"]);
      if (!this.baselines.has(serverUrl())) await this.moveBaseline();
      this.usage = await this.binary.json<Usage>(["usage"]).catch(() => undefined);
      this.problem = undefined;
      return this.status;
    } catch (error) {
      this.status = this.usage = undefined;
      this.problem = messageOf(error);
      this.log.error(`${this.folder.name}: ${this.problem}`);
      throw error;
    } finally {
      this.pendingUpdates--;
      this.onChange();
    }
  }
}
