// A symbol, with what uses it on the left and what it uses on the right.
import { useMemo } from "preact/hooks";
import { useApi } from "../api/hooks.ts";
import type { GetNeighbourhoodResponse, MapItem } from "../api/schema.ts";
import { go, listParam, urlWith } from "../app/route.ts";
import { Graph } from "../graph/graph.tsx";
import type { Diagram } from "../graph/model.ts";
import { count } from "../ui/format.ts";
import { Icon } from "../ui/icon.tsx";
import { Loaded } from "../ui/states.tsx";
import { filterOf } from "./filters.tsx";
import { arcsOf, cardOf, idOf, legendOf } from "./items.ts";
import { NodePanel } from "./node_panel.tsx";
import { Unsettled } from "./node_row.tsx";
import { exploreUrl, neighbourhoodUrl } from "./places.ts";
import { BackToMap, type SceneProps, select, useReportedFocus } from "./scene.tsx";

const maxItems = 200;

// The parameter `expand` lists ids, each after "in-" or "out-".
const sides = [
  { prefix: "in-", noun: "callers", left: (item: MapItem) => item.moreIncoming },
  { prefix: "out-", noun: "callees", left: (item: MapItem) => item.moreOutgoing },
];

function diagramOf({ items, links }: GetNeighbourhoodResponse, showsAll: boolean): Diagram {
  const vertices = items.map((item, index) => ({
    ...cardOf(item.node!),
    step: item.step,
    isFocus: index === 0,
  }));
  const arcs = arcsOf(links, vertices).map((arc, index) => {
    const { from, to } = links[index];
    const isForward = items[to].step === items[from].step + 1;
    return { ...arc, isQuiet: !showsAll && !isForward && from !== 0 && to !== 0 };
  });
  return { layout: "columns", vertices, arcs };
}

function NeighbourhoodView({
  map,
  params,
  snapshot,
  onFindPath,
}: SceneProps & { map: GetNeighbourhoodResponse }) {
  const diagram = useMemo(() => diagramOf(map, params.links === "all"), [map, params.links]);
  const find = (id?: string) => map.items.find((item) => idOf(item) === id);
  const focus = map.items[0];
  const shown = find(params.select) ?? focus;
  const expanded = listParam(params.expand);
  const expand = (entry: string) => go(urlWith({ expand: [...expanded, entry].join() }));
  const isFull = map.items.length >= maxItems;

  return (
    <div class="split">
      <Graph
        diagram={diagram}
        label={`Neighbours of ${focus.node!.qualifiedName}`}
        selected={params.select}
        onSelect={select}
        onOpen={(id) => go(neighbourhoodUrl(find(id)!.node!))}
        onUp={() => go(exploreUrl({ path: focus.path, select: idOf(focus) }))}
        legend={legendOf(diagram.vertices, diagram.arcs)}
      >
        {map.items.length === 1 && <span>No links {params.hide ? "pass the filter" : "are known"}</span>}
        {isFull && <span>At most {maxItems} nodes are drawn</span>}
        {sides.map(
          ({ noun, left }) =>
            left(focus) > 0 && (
              <span key={noun}>
                {count(left(focus))} more on the {noun === "callers" ? "left" : "right"}
              </span>
            ),
        )}
      </Graph>
      <NodePanel
        key={idOf(shown)}
        node={shown.node!}
        snapshot={snapshot}
        openUrl={shown === focus ? undefined : neighbourhoodUrl(shown.node!)}
        isCentred={shown === focus}
        onFindPath={onFindPath}
        actions={sides.map(({ prefix, noun, left }) => {
          const entry = prefix + idOf(shown);
          const isExpanded = shown === focus || expanded.includes(entry);
          if (shown === focus && left(shown) === 0) return null;
          return (
            <button
              key={noun}
              disabled={isFull || (isExpanded && left(shown) === 0)}
              onClick={() => expand(entry)}
            >
              <Icon name="plus" />
              {isExpanded && left(shown) > 0 ? `More ${noun}` : `Expand ${noun}`}
            </button>
          );
        })}
      />
    </div>
  );
}

export function NeighbourhoodScene(props: SceneProps) {
  const { params, snapshot } = props;
  const expansions = listParam(params.expand).map((entry) => ({
    node: entry.split("-")[1],
    incoming: entry.startsWith("in-"),
  }));
  const load = useApi("POST /map/neighbourhood", {
    snapshot,
    symbol: params.symbol,
    node: params.id,
    filter: filterOf(params),
    expansions,
  });
  useReportedFocus(props, load.data?.items[0]?.node);
  return (
    <div class="scene" aria-busy={load.loading}>
      <Loaded load={load} escape={<BackToMap />}>
        {(map) =>
          map.items.length > 0 ? (
            <NeighbourhoodView {...props} map={map} />
          ) : (
            <Unsettled name={params.symbol ?? ""} lookup={map.symbol!} urlFor={neighbourhoodUrl} />
          )
        }
      </Loaded>
    </div>
  );
}
