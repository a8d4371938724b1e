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

const maxLabel = 30;

export function bubbleOf(item: MapItem, focus: MapItem): Vertex {
  const name = nameOf(item, focus);
  const own = isSymbol(item) ? item.node!.name : baseName(name);
  // The members of one class would all repeat its name.
  const around = isSymbol(item) ? "" : name.slice(0, -own.length);
  const fits = name.length <= 20;
  const size = item.node || item.outside ? undefined : sizeOf(item);
  return {
    id: idOf(item),
    prefix: fits ? around : "",
    label: shortened(own, maxLabel),
    hint: around && !fits ? shortened(around, maxLabel) : size,
    tone: toneOf(item),
    description: `${kindOf(item)} ${name}, ${sizeOf(item)}${item.outside ? ", outside this view" : ""}`,
    size: item.lines,
    isOutside: item.outside,
  };
}

/** The qualified name if it is short, and else its last part. */
export const labelOf = ({ name, qualifiedName }: Pick<Node, "name" | "qualifiedName">): string =>
  qualifiedName.length <= maxLabel ? qualifiedName : shortened(name, maxLabel + 4);

export function cardOf(node: Node): Vertex {
  const { id, kind, name, qualifiedName, filePath } = node;
  const isFile = kind === "File";
  const owner = isFile || qualifiedName.length <= maxLabel ? "" : qualifiedName.slice(0, -name.length - 1);
  return {
    id,
    label: isFile ? shortened(baseName(filePath), maxLabel) : labelOf(node),
    hint: shortened(owner ? `${owner} · ${baseName(filePath)}` : filePath, 38) || "Dependency",
    tone: node.isTest ? "test" : kind.toLowerCase(),
    description: `${kind} ${isFile ? filePath : qualifiedName}${isFile || !filePath ? "" : ` in ${placeOf(node)}`}`,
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
