// The values of a Cypher result, as table cells and as a diagram.
import type { QueryResponse, QueryValue } from "../api/schema.ts";
import { nodeUrl, type Place } from "../explore/places.ts";
import type { Arc, Diagram, Vertex } from "../graph/model.ts";
import { urlOf } from "../app/route.ts";
import { baseName, shortened } from "../ui/format.ts";
import { KindMark, Named } from "../ui/rows.tsx";

type QueryNode = NonNullable<QueryValue["node"]>;
type QueryEdge = NonNullable<QueryValue["edge"]>;

export const maxVertices = 150;

const property = ({ properties }: QueryNode | QueryEdge, key: string): string => {
  const value = properties?.entries.find((entry) => entry.key === key)?.value;
  return value ? textOf(value) : "";
};

function describe(node: QueryNode) {
  const [id, filePath, line] = ["id", "filePath", "startLine"].map((key) => property(node, key));
  if (node.label === "Entity") {
    return {
      id,
      name: property(node, "text"),
      detail: property(node, "type"),
      url: urlOf("knowledge", { q: id }),
    };
  }
  const place: Place = { id, kind: node.label, filePath, qualifiedName: property(node, "qualifiedName") };
  const isFile = node.label === "File";
  const name = isFile ? baseName(filePath) : place.qualifiedName;
  return { id, name, detail: isFile || !filePath ? filePath : `${filePath}:${line}`, url: nodeUrl(place) };
}

export function textOf(value: QueryValue): string {
  if (value.list) return `[${value.list.items.map(textOf).join(", ")}]`;
  if (value.map)
    return `{${value.map.entries.map(({ key, value }) => `${key}: ${textOf(value ?? {})}`).join(", ")}}`;
  if (value.node) return describe(value.node).name;
  if (value.edge) return value.edge.type;
  if (value.path) {
    const { nodes, edges } = value.path;
    const arrow = (step: number) => (edges[step].from === describe(nodes[step]).id ? " → " : " ← ");
    return nodes.map((node, step) => describe(node).name + (step < edges.length ? arrow(step) : "")).join("");
  }
  return String(value.text ?? value.temporal ?? value.integer ?? value.real ?? value.boolean ?? null);
}

export const isNumber = (value: QueryValue): boolean =>
  value.integer !== undefined || value.real !== undefined;

export function Cell({ value }: { value: QueryValue }) {
  if (!value.node)
    return <span class={Object.keys(value).length === 0 ? "muted" : "value"}>{textOf(value)}</span>;
  const { name, detail, url } = describe(value.node);
  return (
    <a class="row" href={url}>
      <KindMark kind={value.node.label} />
      <Named name={name} detail={detail} />
    </a>
  );
}

/** The first nodes anywhere in the result, and the relationships between them. */
export function drawingOf({ rows }: QueryResponse): {
  diagram: Diagram;
  urls: Map<string, string>;
  total: number;
} {
  const nodes = new Map<string, QueryNode>();
  const edges = new Map<string, QueryEdge>();
  function collect({ node, edge, path, list, map }: QueryValue): void {
    for (const each of path?.nodes ?? (node ? [node] : [])) nodes.set(property(each, "id"), each);
    for (const each of path?.edges ?? (edge ? [edge] : []))
      edges.set(`${each.from} ${each.type} ${each.to}`, each);
    list?.items.forEach(collect);
    map?.entries.forEach(({ value }) => value && collect(value));
  }
  for (const row of rows) row.items.forEach(collect);

  const urls = new Map<string, string>();
  const vertices = [...nodes.values()].slice(0, maxVertices).map((node): Vertex => {
    const { id, name, detail, url } = describe(node);
    urls.set(id, url);
    return {
      id,
      label: shortened(name, 28),
      tone: node.label.toLowerCase(),
      description: `${node.label} ${name} ${detail}`,
    };
  });
  const arcs = [...edges.values()]
    .filter(({ from, to }) => from !== to && urls.has(from) && urls.has(to))
    .map((edge): Arc => ({
      from: edge.from,
      to: edge.to,
      weight: 1,
      description: edge.type,
      isDashed: property(edge, "certainty") === "possible",
    }));
  return { diagram: { layout: "cloud", vertices, arcs }, urls, total: nodes.size };
}
