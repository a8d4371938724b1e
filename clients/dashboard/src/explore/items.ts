// Turns the server's maps into diagrams.
import type { MapItem, MapLink, Node } from "../api/schema.ts";
import type { Arc, Vertex } from "../graph/model.ts";
import { baseName, compact, count, plural, shortened } from "../ui/format.ts";

export const idOf = ({ node, path }: MapItem): string => node?.id ?? `${path}/`;

export const kindOf = ({ node }: MapItem): string => node?.kind ?? "Folder";

export const placeOf = ({
  kind,
  filePath,
  startLine,
}: Pick<Node, "kind" | "filePath" | "startLine">): string =>
  kind === "File" || !filePath ? filePath : `${filePath}:${startLine}`;

const isSymbol = ({ node }: MapItem) => node !== undefined && node.kind !== "File";

/** As it is called from within `focus`. */
export function nameOf(item: MapItem, focus: MapItem): string {
  const within = (name: string, prefix: string) =>
    name.startsWith(prefix) ? name.slice(prefix.length) : name;
  if (!isSymbol(item)) return within(item.path, `${focus.path}/`);
  return within(item.node!.qualifiedName, isSymbol(focus) ? `${focus.node!.qualifiedName}.` : "");
}

export function sizeOf(item: MapItem): string {
  return item.node
    ? `${compact(item.lines)} ${item.lines === 1 ? "line" : "lines"}`
    : plural(item.parsedFiles || item.files, "file");
}

const toneOf = (item: MapItem) => (item.isTest ? "test" : kindOf(item).toLowerCase());

export function bubbleOf(item: MapItem, focus: MapItem): Vertex {
  const name = nameOf(item, focus);
  const own = isSymbol(item) ? item.node!.name : baseName(name);
  const around = name.endsWith(own) ? name.slice(0, -own.length).replace(/\.$/, "") : "";
  return {
    id: idOf(item),
    label: shortened(own, 26),
    hint: around ? shortened(around, 24) : item.node || item.outside ? undefined : sizeOf(item),
    tone: toneOf(item),
    description: `${kindOf(item)} ${name}, ${sizeOf(item)}${item.outside ? ", outside this view" : ""}`,
    size: item.lines,
    isOutside: item.outside,
  };
}

export function cardOf(node: Node): Vertex {
  const isFile = node.kind === "File";
  return {
    id: node.id,
    label: shortened(isFile ? baseName(node.filePath) : node.qualifiedName, 30),
    hint: shortened(node.filePath, 32) || "Dependency",
    tone: node.isTest ? "test" : node.kind.toLowerCase(),
    description: `${node.kind} ${isFile ? node.filePath : node.qualifiedName}${isFile || !node.filePath ? "" : ` in ${placeOf(node)}`}`,
  };
}

export const verbs: Record<string, string> = {
  CALLS: "calls",
  CONTAINS: "contains",
  DEPENDS_ON: "depends on",
  EXTENDS: "extends",
  IMPLEMENTS: "implements",
  IMPORTS: "imports",
  REFERENCES: "refers to",
};

export const weightsOf = ({ resolved, possible }: MapLink): string =>
  [resolved && `${count(resolved)} resolved`, possible && `${count(possible)} possible`]
    .filter(Boolean)
    .join(", ");

export function arcsOf(links: MapLink[], vertices: Vertex[]): Arc[] {
  return links.map((link) => {
    const [from, to] = [vertices[link.from], vertices[link.to]];
    return {
      from: from.id,
      to: to.id,
      weight: Math.max(1, link.resolved + link.possible / 4),
      isDashed: link.resolved === 0,
      description: `${from.label} ${verbs[link.kind]} ${to.label}: ${weightsOf(link)}`,
    };
  });
}

/** Explains only what is there. */
export function legendOf(vertices: Vertex[], arcs: Arc[]): [string, string][] {
  const tones = new Set(vertices.filter(({ isOutside }) => !isOutside).map(({ tone }) => tone));
  const legend = [...tones].map((tone): [string, string] => [tone, tone[0].toUpperCase() + tone.slice(1)]);
  if (vertices.some(({ isOutside }) => isOutside)) legend.push(["outside", "Outside"]);
  if (arcs.some(({ isDashed }) => isDashed)) legend.push(["dashed", "Possible"]);
  return legend;
}
