// The workspace's folders, each kept up to date as files, settings and the token change.
import { homedir } from "node:os";
import * as vscode from "vscode";
import { Project } from "./project";
import { rebuildsOnSave, type Tokens } from "./settings";

export class Projects implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when the list, or the state of any project, has changed. */
  readonly onDidChange = this.changed.event;
  private byFolder = new Map<string, Project>();
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly tokens: Tokens,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const { workspace } = vscode;
    this.listeners = vscode.Disposable.from(
      this.changed,
      workspace.onDidChangeWorkspaceFolders(() => this.followFolders()),
      workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("codelore") && this.updateAll()),
      workspace.onDidSaveTextDocument((document) => this.updateFor([document.uri])),
      workspace.onDidCreateFiles((event) => this.updateFor(event.files)),
      workspace.onDidDeleteFiles((event) => this.updateFor(event.files)),
      workspace.onDidRenameFiles((event) => this.updateFor(event.files.map((file) => file.newUri))),
    );
    this.followFolders();
  }

  dispose(): void {
    this.listeners.dispose();
  }

  get all(): Project[] {
    return [...this.byFolder.values()];
  }

  of(file: vscode.Uri | undefined): Project | undefined {
    const folder = file && vscode.workspace.getWorkspaceFolder(file);
    return folder && this.byFolder.get(folder.uri.toString());
  }

  /** The project of the active editor, or else the only one. */
  get active(): Project | undefined {
    return this.of(vscode.window.activeTextEditor?.document.uri) ?? (this.all.length === 1 ? this.all[0] : undefined);
  }

  async choose(): Promise<Project | undefined> {
    if (this.all.length === 0) throw new Error("Open a folder first.");
    return this.active ?? this.of((await vscode.window.showWorkspaceFolderPick())?.uri);
  }

  async updateAll(): Promise<void> {
    await Promise.all(this.all.map((project) => this.updateUnasked(project)));
  }

  /** People open their home folder to edit one file, and would not want all of it indexed. */
  private async updateUnasked(project: Project): Promise<void> {
    if (![homedir(), "/"].includes(project.folder.uri.fsPath)) await project.updateQuietly();
  }

  private updateFor(files: readonly vscode.Uri[]): void {
    for (const project of new Set(files.map((file) => this.of(file)))) {
      if (project && rebuildsOnSave(project.folder.uri)) void this.updateUnasked(project);
    }
  }

  private followFolders(): void {
    const before = this.byFolder;
    this.byFolder = new Map();
    for (const folder of vscode.workspace.workspaceFolders ?? []) {
      if (folder.uri.scheme !== "file") continue;
      const key = folder.uri.toString();
      const project = before.get(key) ?? new Project(folder, this.tokens, this.log, () => this.changed.fire());
      this.byFolder.set(key, project);
      if (!before.has(key)) void this.updateUnasked(project);
    }
    this.changed.fire();
  }
}
