// Draws a difference: by symbol where that is readable, and else by file.
import type { ChangeKind, DiffResponse, EdgeChange, NodeSummary, SymbolChange } from "../api/schema.ts";
import { labelOf, verbs } from "../explore/items.ts";
import { type Arc, type Diagram, type Vertex, withStrongestArcs } from "../graph/model.ts";
import { baseName, capitalized, folderOf, plural, shortened } from "../ui/format.ts";

const maxSymbols = 24;
const maxVertices = 36;

/** The symbol as it is now, or as it last was. */
export const subjectOf = ({ before, after }: SymbolChange): NodeSummary => (after ?? before)!;

export const fileId = (path: string): string => `file:${path}`;

export const toneOf = (kind: ChangeKind): string => (kind === "moved" ? "renamed" : kind);

/** Leaves out what only went along with the symbol around it, and keeps to one file if asked. */
export function narrowed(diff: DiffResponse, path?: string): DiffResponse {
  const isWanted = (node?: NodeSummary) => !path || node?.filePath === path;
  const touches = ({ from, to }: EdgeChange) => isWanted(from) || isWanted(to);
  return {
    ...diff,
    files: diff.files.filter((file) => !path || file.path === path),
    symbols: diff.symbols.filter(
      (change) => !change.followsParent && (isWanted(change.before) || isWanted(change.after)),
    ),
    edgesGained: diff.edgesGained.filter(touches),
    edgesLost: diff.edgesLost.filter(touches),
    danglingCalls: diff.danglingCalls.filter(({ caller, target }) => isWanted(caller) || isWanted(target)),
  };
}

function changedArcs(diff: DiffResponse, idFor: (node: NodeSummary) => string | undefined): Arc[] {
  const arcs = new Map<string, Arc>();
  for (const [tone, edges] of [
    ["added", diff.edgesGained],
    ["removed", diff.edgesLost],
  ] as const) {
    for (const edge of edges) {
      const [from, to] = [idFor(edge.from!), idFor(edge.to!)];
      if (!from || !to || from === to) continue;
      const key = `${tone} ${from} ${to}`;
      const weight = (arcs.get(key)?.weight ?? 0) + 1;
      const what =
        weight > 1
          ? plural(weight, "link")
          : `${edge.from!.qualifiedName} ${verbs[edge.kind]} ${edge.to!.qualifiedName}`;
      arcs.set(key, {
        from,
        to,
        tone,
        weight,
        isDashed: tone === "removed",
        description: `${capitalized(tone)}: ${what}`,
      });
    }
  }
  return [...arcs.values()];
}

function bySymbol(diff: DiffResponse): Diagram {
  const vertices = new Map<string, Vertex>();
  const formerIds = new Map<string, string>();
  const arcs: Arc[] = [];
  for (const { path, kind } of diff.files) {
    const id = fileId(path);
    vertices.set(id, {
      id,
      label: shortened(baseName(path), 28),
      hint: shortened(folderOf(path), 30) || "File",
      tone: toneOf(kind),
      description: `${capitalized(kind)} file ${path}`,
    });
  }
  for (const change of diff.symbols) {
    const { id, qualifiedName, filePath: path } = subjectOf(change);
    if (change.before) formerIds.set(change.before.id, id);
    vertices.set(id, {
      id,
      label: labelOf(subjectOf(change)),
      tone: toneOf(change.kind),
      isFocus: true,
      description: `${capitalized(change.kind)} ${qualifiedName} in ${path}`,
    });
    if (vertices.has(fileId(path)))
      arcs.push({ from: fileId(path), to: id, weight: 1, isPlain: true, description: `In ${path}` });
  }
  const idOf = (node: NodeSummary) =>
    node.kind === "File" ? fileId(node.filePath) : (formerIds.get(node.id) ?? node.id);
  const changed = new Set(vertices.keys());
  for (const { from, to } of [...diff.edgesGained, ...diff.edgesLost]) {
    if (!changed.has(idOf(from!)) && !changed.has(idOf(to!))) continue;
    for (const node of [from!, to!]) {
      const id = idOf(node);
      if (vertices.has(id) || vertices.size >= maxVertices) continue;
      const label = node.kind === "File" ? shortened(baseName(node.filePath), 28) : labelOf(node);
      vertices.set(id, {
        id,
        label,
        tone: "unchanged",
        isOutside: true,
        description: `Unchanged ${node.qualifiedName}`,
      });
    }
  }
  arcs.push(...changedArcs(diff, (node) => vertices.get(idOf(node))?.id));
  return { layout: "cloud", vertices: [...vertices.values()], arcs };
}

function byFile(diff: DiffResponse): Diagram {
  const counts = new Map<string, number>();
  for (const { filePath } of diff.symbols.map(subjectOf)) {
    counts.set(filePath, (counts.get(filePath) ?? 0) + 1);
  }
  const vertices = diff.files
    .map(({ path, kind }): Vertex => {
      const size = counts.get(path) ?? 0;
      const description = `${capitalized(kind)} file ${path}, ${plural(size, "symbol")}`;
      return {
        id: fileId(path),
        label: shortened(baseName(path), 24),
        hint: shortened(folderOf(path), 22),
        tone: toneOf(kind),
        size,
        description,
      };
    })
    .sort((a, b) => b.size! - a.size!)
    .slice(0, maxVertices);
  const ids = new Set(vertices.map(({ id }) => id));
  const arcs = changedArcs(diff, ({ filePath }) =>
    ids.has(fileId(filePath)) ? fileId(filePath) : undefined,
  );
  return withStrongestArcs({ layout: "cloud", vertices, arcs });
}

/** `note` says what was left out. */
export function drawingOf(diff: DiffResponse): { diagram: Diagram; note?: string } {
  const { files, symbols } = diff;
  if (files.length > 1 && files.length + symbols.length > maxSymbols) {
    const note =
      files.length > maxVertices
        ? `The ${maxVertices} most changed files. Open one for its symbols.`
        : "Open a file for its symbols.";
    return { diagram: byFile(diff), note };
  }
  const note =
    symbols.length > maxVertices
      ? `The first ${maxVertices} of ${plural(symbols.length, "symbol")}`
      : undefined;
  return { diagram: bySymbol({ ...diff, symbols: symbols.slice(0, maxVertices) }), note };
}
