// The explorer: a map of a folder, file or type, a symbol's neighbours, or a path between two.
import { useState } from "preact/hooks";
import type { Node } from "../api/schema.ts";
import { useSnapshot } from "../api/snapshot.ts";
import { go, type Params, urlOf, urlWith } from "../app/route.ts";
import { useSession } from "../app/session.ts";
import { Icon } from "../ui/icon.tsx";
import { RevisionPicker } from "../ui/revision_picker.tsx";
import { Loaded } from "../ui/states.tsx";
import { Filters } from "./filters.tsx";
import { MapScene } from "./map_scene.tsx";
import { NeighbourhoodScene } from "./neighbourhood_scene.tsx";
import { PathScene } from "./path_scene.tsx";
import { exploreUrl, symbolOf } from "./places.ts";
import { SymbolSearch } from "./symbol_search.tsx";

function Breadcrumbs({ path, last }: { path: string; last?: string }) {
  const names = path.split("/").filter(Boolean);
  const crumbs = [useSession().repository, ...names].map((name, depth) => ({
    name,
    href: exploreUrl({ path: names.slice(0, depth).join("/") }),
  }));
  if (last) crumbs.push({ name: last, href: urlWith({}) });
  return (
    <nav class="breadcrumbs" aria-label="Place">
      {crumbs.map(({ name, href }, index) => [
        <Icon name={index > 0 ? "chevron" : "repository"} />,
        <a href={href} aria-current={index === crumbs.length - 1 && "location"}>
          {name}
        </a>,
      ])}
    </nav>
  );
}

export function ExploreView({ params }: { params: Params }) {
  const revision = { rev: params.rev, at: params.at };
  const resolved = useSnapshot(revision);
  const [focus, setFocus] = useState<Node>();
  const [finding, setFinding] = useState<{ from?: Node }>();
  const Scene = params.target ? PathScene : params.symbol || params.id ? NeighbourhoodScene : MapScene;
  const symbol = focus?.kind === "File" ? undefined : focus?.qualifiedName;

  return (
    <div class="workspace">
      <div class="toolbar">
        <Breadcrumbs path={params.path ?? focus?.filePath ?? ""} last={params.target ? "Path" : symbol} />
        <RevisionPicker
          label="Revision"
          value={revision}
          resolved={resolved.data?.revision}
          onChange={({ rev, at }) => go(urlWith({ rev, at }))}
        />
        <button onClick={() => setFinding({})}>
          <Icon name="route" />
          Find a path
        </button>
        {!params.target && <Filters params={params} />}
      </div>
      <Loaded
        load={resolved}
        escape={
          (params.rev || params.at) && (
            <a class="button" href={urlOf("explore")}>
              Go to the present
            </a>
          )
        }
      >
        {({ snapshot }) => (
          <Scene
            params={params}
            snapshot={snapshot}
            onFocus={setFocus}
            onFindPath={(from) => setFinding({ from })}
          />
        )}
      </Loaded>
      {finding && (
        <SymbolSearch
          key={finding.from?.id}
          title={finding.from ? `Path from ${finding.from.name} to` : "Path from"}
          onClose={() => setFinding(undefined)}
          onPick={(node) =>
            finding.from
              ? go(exploreUrl({ symbol: symbolOf(finding.from), target: symbolOf(node) }))
              : setFinding({ from: node })
          }
        />
      )}
    </div>
  );
}
