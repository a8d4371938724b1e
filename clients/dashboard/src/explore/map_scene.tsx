// What a folder, file or type holds.
import { useMemo } from "preact/hooks";
import { useApi } from "../api/hooks.ts";
import type { GetMapResponse, MapItem } from "../api/schema.ts";
import { amend, go, urlWith } from "../app/route.ts";
import { Graph } from "../graph/graph.tsx";
import { type Diagram, withStrongestArcs } from "../graph/model.ts";
import { count, folderOf } from "../ui/format.ts";
import { KindMark, Named, Rows, Section } from "../ui/rows.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { filterOf } from "./filters.tsx";
import { FolderPanel } from "./folder_panel.tsx";
import { arcsOf, bubbleOf, idOf, kindOf, legendOf, nameOf, sizeOf } from "./items.ts";
import { NodePanel } from "./node_panel.tsx";
import { exploreUrl, itemUrl } from "./places.ts";
import { BackToMap, type SceneProps, select, useReportedFocus } from "./scene.tsx";

const defaultLimit = 30;
const maxLimit = 200;

function Contents({ map, focus }: { map: GetMapResponse; focus: MapItem }) {
  const parts = [...map.items.filter(({ outside }) => !outside), ...map.others];
  if (parts.length === 0) return null;
  return (
    <Section title="Contents" total={map.totalParts}>
      <Rows items={parts} first={focus.node ? 6 : 40} total={map.totalParts}>
        {(item) => (
          <a class="row" href={itemUrl(item)}>
            <KindMark kind={kindOf(item)} />
            <Named name={nameOf(item, focus)} />
            <span class="aside">{sizeOf(item)}</span>
          </a>
        )}
      </Rows>
    </Section>
  );
}

function MapView({ map, params, snapshot, onFindPath }: SceneProps & { map: GetMapResponse }) {
  const focus = map.focus!;
  const diagram = useMemo(() => {
    const vertices = map.items.map((item) => bubbleOf(item, focus));
    const whole: Diagram = { layout: "cloud", vertices, arcs: arcsOf(map.links, vertices) };
    return params.links === "all" ? whole : withStrongestArcs(whole);
  }, [map, params.links]);
  const find = (id?: string) => map.items.find((item) => idOf(item) === id);
  const shown = find(params.select) ?? focus;
  const contents = shown === focus && <Contents map={map} focus={focus} />;

  const drawn = map.items.filter(({ outside }) => !outside).length;
  const canDrawMore = drawn < maxLimit && map.others.some((item) => item.parsedFiles > 0 || item.files === 0);
  const loud = diagram.arcs.filter(({ isQuiet }) => !isQuiet).length;
  const around = focus.node && focus.node.kind !== "File" ? focus.path : folderOf(focus.path);
  return (
    <div class="split">
      {map.items.length === 0 ? (
        <Empty
          icon={focus.node ? "file" : "folder"}
          title={
            params.hide
              ? "The filter hides everything here"
              : focus.node
                ? "No symbols here"
                : "No indexed files here"
          }
        >
          {params.hide ? (
            <a href={urlWith({ hide: "" })}>Clear the filter</a>
          ) : focus.node ? (
            "It declares nothing that the graph knows. Its text is in the panel."
          ) : (
            "Files appear here as soon as they are saved. Operations lists those that were skipped."
          )}
        </Empty>
      ) : (
        <Graph
          diagram={diagram}
          label={`Map of ${focus.node?.qualifiedName || focus.path || "the repository"}`}
          selected={params.select}
          onSelect={select}
          onOpen={(id) => go(itemUrl(find(id)!))}
          onUp={() => go(exploreUrl({ path: around, select: focus.path && idOf(focus) }))}
          legend={legendOf(diagram.vertices, diagram.arcs)}
        >
          {loud < map.totalLinks && (
            <span>
              {count(loud)} strongest of {count(map.totalLinks)} links
            </span>
          )}
          {canDrawMore && (
            <span>
              {count(drawn)} of {count(map.totalParts)} parts{" "}
              <button
                class="link"
                onClick={() => amend(urlWith({ limit: String(Math.min(maxLimit, drawn * 2)) }))}
              >
                Draw more
              </button>
            </span>
          )}
        </Graph>
      )}
      {shown.node ? (
        <NodePanel
          key={shown.node.id}
          node={shown.node}
          snapshot={snapshot}
          openUrl={shown === focus ? undefined : itemUrl(shown)}
          onFindPath={onFindPath}
        >
          {contents}
        </NodePanel>
      ) : (
        <FolderPanel key={shown.path} folder={shown} map={map}>
          {contents}
        </FolderPanel>
      )}
    </div>
  );
}

export function MapScene(props: SceneProps) {
  const { params, snapshot } = props;
  const limit = Math.min(maxLimit, Math.max(0, parseInt(params.limit ?? ""))) || defaultLimit;
  const load = useApi("GET /map", {
    snapshot,
    path: params.path,
    node: params.members,
    filter: filterOf(params),
    limit,
  });
  useReportedFocus(props, load.loading ? undefined : load.data?.focus?.node);
  return (
    <div class="scene" aria-busy={load.loading}>
      <Loaded load={load} escape={<BackToMap />}>
        {(map) => <MapView {...props} map={map} />}
      </Loaded>
    </div>
  );
}
