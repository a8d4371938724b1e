// Shows what the team knows about the symbol under the pointer, where it is declared or used.
import { readFile } from "node:fs/promises";
import * as vscode from "vscode";
import type { CodeNode, LineDescription, Note } from "./answers";
import { asMarkdown, count, messageOf } from "./messages";
import type { Project } from "./project";
import type { Projects } from "./projects";

const mostNotes = 5;
const mostCharacters = 600;
const identifier = /[\p{L}\p{N}_$]+/gu;

/** The graph has the saved text, where unsaved edits may have left this line under another number. */
function savedLineOf(saved: string[], text: string, line: number): number | undefined {
  const equal = saved.flatMap((candidate, index) => (candidate === text ? [index] : []));
  return equal.sort((a, b) => Math.abs(a - line) - Math.abs(b - line)).at(0);
}

/** Inside a declaration, its name is the first such word; a later one may be a local variable. */
function isDeclaredAt(node: CodeNode, saved: string[], line: number): boolean {
  return !saved.slice(node.startLine - 1, line).some((text) => text.match(identifier)?.includes(node.name));
}

async function symbolAt(
  project: Project,
  document: vscode.TextDocument,
  word: vscode.Range,
  cancellation: vscode.CancellationToken,
): Promise<CodeNode | undefined> {
  const text = document.isDirty ? await readFile(document.uri.fsPath, "utf8") : document.getText();
  const saved = text.split(/\r?\n/);
  const line = savedLineOf(saved, document.lineAt(word.start).text, word.start.line);
  if (line === undefined) return;
  const place = { scope: "definition", file: project.graphPathOf(document.uri), line: line + 1 };
  const { within, uses } = await project.binary.tool<LineDescription>("search_code", place, { cancellation });
  const name = document.getText(word);
  if (within?.name === name && isDeclaredAt(within, saved, line)) return within;
  const used = uses.filter((use) => use.node.name === name && use.certainty === "resolved");
  return used.length === 1 ? used[0].node : undefined;
}

function quote({ item, links }: Note, node: CodeNode): vscode.MarkdownString {
  const link = links.find((link) => link.node === node.id);
  const characters = [...(item.text || `${item.head?.text} ${item.type} ${item.tail?.text}`)];
  const remarks = [
    item.provenance?.author,
    item.provenance?.source,
    new Date(item.writtenAt / 1000).toISOString().slice(0, 10),
    link?.ambiguous && "perhaps about a namesake",
    link?.formerName && `renamed from ${link.formerName}`,
    link?.changed && "code changed since the note",
  ];
  const text = characters.slice(0, mostCharacters).join("") + (characters.length > mostCharacters ? "…" : "");
  return new vscode.MarkdownString(`${asMarkdown(text)}  \n*${asMarkdown([item.type, ...remarks].filter(Boolean).join(" · "))}*`);
}

async function hoverAt(
  project: Project,
  document: vscode.TextDocument,
  word: vscode.Range,
  cancellation: vscode.CancellationToken,
): Promise<vscode.Hover | undefined> {
  const node = await symbolAt(project, document, word, cancellation);
  if (!node) return;
  const ask = (symbol: string) =>
    project.binary.tool<{ knowledge?: Note[]; symbol: { total: number } }>(
      "search",
      { action: "context", symbol: `${node.filePath}:${symbol}`, includeRelationships: false },
      { cancellation },
    );
  let answer = await ask(node.qualifiedName);
  if (answer.symbol.total !== 1) answer = await ask(String(node.startLine));
  const notes = (answer.knowledge ?? []).filter((note) => note.links.some((link) => link.node === node.id));
  if (notes.length === 0) return;
  const shown = notes.slice(0, mostNotes);
  const amount = notes.length > shown.length ? `the first ${mostNotes} notes` : count(notes.length, "note");
  const heading = new vscode.MarkdownString(`**Codelore:** ${amount} about ${asMarkdown(node.qualifiedName)}`);
  return new vscode.Hover([heading, ...shown.map((note) => quote(note, node))], word);
}

export function showKnowledgeOnHover(projects: Projects, log: vscode.LogOutputChannel): vscode.Disposable {
  return vscode.languages.registerHoverProvider(
    { scheme: "file" },
    {
      async provideHover(document, position, cancellation) {
        const project = projects.of(document.uri);
        const word = document.getWordRangeAtPosition(position, identifier);
        if (!project?.status || !word) return;
        try {
          return await hoverAt(project, document, word, cancellation);
        } catch (error) {
          // The usual cause is a file that is not indexed.
          log.debug(`hover: ${messageOf(error)}`);
        }
      },
    },
  );
}
