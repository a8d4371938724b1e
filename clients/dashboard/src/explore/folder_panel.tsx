import type { ComponentChildren } from "preact";
import type { GetMapResponse, MapItem } from "../api/schema.ts";
import { useSession } from "../app/session.ts";
import { baseName, count } from "../ui/format.ts";
import { Icon } from "../ui/icon.tsx";
import { Figures, KindMark, Named, Rows, Section } from "../ui/rows.tsx";
import { idOf, kindOf, nameOf, weightsOf } from "./items.ts";
import { itemUrl } from "./places.ts";
import { select } from "./scene.tsx";

function Links({
  title,
  map,
  index,
  end,
}: {
  title: string;
  map: GetMapResponse;
  index: number;
  end: "from" | "to";
}) {
  const links = map.links.filter((link) => link[end] === index);
  if (links.length === 0) return null;
  return (
    <Section title={title} total={links.length}>
      <Rows items={links}>
        {(link) => {
          const other = map.items[end === "from" ? link.to : link.from];
          return (
            <button class="row" onClick={() => select(idOf(other))}>
              <KindMark kind={kindOf(other)} />
              <Named name={nameOf(other, map.focus!)} />
              <span class="aside">{weightsOf(link)}</span>
            </button>
          );
        }}
      </Rows>
    </Section>
  );
}

export function FolderPanel({
  folder,
  map,
  children,
}: {
  folder: MapItem;
  map: GetMapResponse;
  children?: ComponentChildren;
}) {
  const { repository } = useSession();
  const index = map.items.indexOf(folder);
  return (
    <aside class="panel" aria-label="Details">
      <header class="panel-head">
        <div class="title">
          <KindMark kind="Folder" />
          <h2>{baseName(folder.path) || repository}</h2>
        </div>
        {folder.path.includes("/") && <p class="place">{folder.path}</p>}
        <Figures
          figures={[
            ["Code files", count(folder.parsedFiles)],
            ["Other files", count(folder.files - folder.parsedFiles)],
            ["Lines of code", count(folder.lines)],
            ["Symbols", count(folder.symbols)],
          ]}
        />
        {index < 0 ? (
          <p class="muted small">Click a node to see its links, and double-click to open it.</p>
        ) : (
          <div class="actions">
            <a class="button primary" href={itemUrl(folder)}>
              Open <Icon name="arrow" />
            </a>
          </div>
        )}
      </header>
      <Links title="Uses" map={map} index={index} end="from" />
      <Links title="Used by" map={map} index={index} end="to" />
      {children}
    </aside>
  );
}
