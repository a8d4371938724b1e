// The shortest way from one symbol to another.
import { useMemo } from "preact/hooks";
import { useApi } from "../api/hooks.ts";
import type { GetRelationsResponse, Group, Node } from "../api/schema.ts";
import { go, urlWith } from "../app/route.ts";
import { Graph } from "../graph/graph.tsx";
import type { Diagram } from "../graph/model.ts";
import { baseName, plural } from "../ui/format.ts";
import { Empty, Loaded } from "../ui/states.tsx";
import { cardOf, legendOf, verbs } from "./items.ts";
import { NodePanel } from "./node_panel.tsx";
import { Unsettled } from "./node_row.tsx";
import { neighbourhoodUrl, symbolOf } from "./places.ts";
import { BackToMap, type SceneProps, select } from "./scene.tsx";

function PathView({ start, path, params, snapshot, onFindPath }: SceneProps & { start: Node; path: Group }) {
  const nodes = [start, ...path.rows.map(({ node }) => node!)];
  const diagram = useMemo(
    (): Diagram => ({
      layout: "chain",
      vertices: nodes.map((node, step) => ({
        ...cardOf(node),
        step,
        isFocus: step === 0 || step === nodes.length - 1,
      })),
      arcs: path.rows.map(({ kind, certainty, filePath, line }, step) => {
        const label = `${certainty === "possible" ? "possibly " : ""}${verbs[kind]} at ${baseName(filePath)}:${line}`;
        return {
          from: nodes[step].id,
          to: nodes[step + 1].id,
          weight: 1,
          isDashed: certainty === "possible",
          label,
          description: label,
        };
      }),
    }),
    [path],
  );
  const find = (id?: string) => nodes.find((node) => node.id === id);
  const shown = find(params.select) ?? start;
  return (
    <div class="split">
      <Graph
        diagram={diagram}
        label="Path"
        selected={params.select}
        onSelect={select}
        onOpen={(id) => go(neighbourhoodUrl(find(id)!))}
        legend={legendOf(diagram.vertices, diagram.arcs)}
      >
        <span>{plural(path.rows.length, "step")}</span>
        {path.kind === "reverse_path" && <strong>No path leads that way. This one leads back.</strong>}
      </Graph>
      <NodePanel key={shown.id} node={shown} snapshot={snapshot} onFindPath={onFindPath} />
    </div>
  );
}

function Outcome({ answer, ...props }: SceneProps & { answer: GetRelationsResponse }) {
  for (const end of ["symbol", "target"] as const) {
    const lookup = answer[end];
    if (!lookup) continue;
    // Overloads have one name, and any of them will do as an end.
    if (new Set(lookup.matches.map(symbolOf)).size === 1 && answer.subjects.length > 0) continue;
    if (lookup.matches.length === 1) continue;
    const urlFor = ({ filePath, startLine }: Node) => urlWith({ [end]: `${filePath}:${startLine}` });
    return <Unsettled name={props.params[end] ?? ""} lookup={lookup} urlFor={urlFor} />;
  }
  for (const { node, groups } of answer.subjects) {
    const path = groups.find(({ rows }) => rows.length > 0);
    if (path)
      return (
        <PathView {...props} path={path} start={path.kind === "path" ? node! : answer.target!.matches[0]} />
      );
  }
  const [from, to] = [answer.symbol, answer.target].map((lookup) => lookup?.matches[0]?.qualifiedName);
  return (
    <Empty icon="route" title="No path was found">
      <p>
        No chain of up to {answer.depth} known links joins <code>{from}</code> and <code>{to}</code>, either
        way. Calls whose targets could not be told are not followed.
      </p>
      <div class="actions">
        <BackToMap />
      </div>
    </Empty>
  );
}

export function PathScene(props: SceneProps) {
  const { symbol, target } = props.params;
  const load = useApi("GET /relations", { snapshot: props.snapshot, symbol, target, direction: "path" });
  return (
    <div class="scene" aria-busy={load.loading}>
      <Loaded load={load} escape={<BackToMap />}>
        {(answer) => <Outcome {...props} answer={answer} />}
      </Loaded>
    </div>
  );
}
