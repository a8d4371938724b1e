// Shows an answer as read-only plain text, in which each path:line is a link.
import * as fs from "node:fs";
import * as vscode from "vscode";
import type { Project } from "./project";

const scheme = "codelore";

export class Reports implements vscode.Disposable {
  private readonly reports = new Map<string, { project: Project; text: string }>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly providers = vscode.Disposable.from(
    this.changed,
    vscode.workspace.registerTextDocumentContentProvider(scheme, {
      onDidChange: this.changed.event,
      provideTextDocumentContent: (uri) => this.reports.get(uri.toString())?.text ?? "Run the command again.",
    }),
    vscode.languages.registerDocumentLinkProvider({ scheme }, { provideDocumentLinks: (document) => this.linksIn(document) }),
  );

  dispose(): void {
    this.providers.dispose();
  }

  /** Replaces the project's earlier report of that title. */
  async show(project: Project, title: string, text: string): Promise<void> {
    const uri = vscode.Uri.from({ scheme, path: `/${project.folder.name}/${title}` });
    this.reports.set(uri.toString(), { project, text });
    this.changed.fire(uri);
    await vscode.window.showTextDocument(uri, { preview: false });
  }

  private linksIn(document: vscode.TextDocument): vscode.DocumentLink[] {
    const project = this.reports.get(document.uri.toString())?.project;
    if (!project) return [];
    return [...document.getText().matchAll(/(?<![^\s(])([^\s:(]+):(\d+)/g)].flatMap((match) => {
      const [place, path, line] = match;
      const file = project.uriOf(path);
      if (path.split("/").includes("..") || !fs.existsSync(file.fsPath)) return [];
      const range = new vscode.Range(document.positionAt(match.index), document.positionAt(match.index + place.length));
      return [new vscode.DocumentLink(range, file.with({ fragment: `L${line}` }))];
    });
  }
}
