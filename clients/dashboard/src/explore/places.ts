// The explorer's URLs.
import type { MapItem } from "../api/schema.ts";
import { currentRoute, type Params, urlOf } from "../app/route.ts";

export interface Place {
  id?: string;
  kind?: string;
  qualifiedName: string;
  filePath: string;
}

/** Within the explorer, the revision and the filters carry over. */
export function exploreUrl(place: Params): string {
  const { view, params } = currentRoute();
  const { rev, at, hide, links }: Params = view === "explore" ? params : {};
  return urlOf("explore", { ...place, rev: place.rev ?? rev, at: place.at ?? at, hide, links });
}

/** How the API names it. Namesakes in one file share this, and only their ids differ. */
export function symbolOf({ kind, filePath, qualifiedName }: Place): string {
  return kind === "File" ? filePath : filePath ? `${filePath}:${qualifiedName}` : qualifiedName;
}

export const neighbourhoodUrl = (node: Place, more?: Params): string =>
  exploreUrl({ symbol: symbolOf(node), id: node.id, ...more });

/** A file opens on its symbols, and a symbol on its neighbours. */
export const nodeUrl = (node: Place, more?: Params): string =>
  node.kind === "File" ? exploreUrl({ path: node.filePath, ...more }) : neighbourhoodUrl(node, more);

export const isType = ({ kind }: Place): boolean =>
  kind === "Class" || kind === "Interface" || kind === "Type";

export const membersUrl = (node: Place): string => exploreUrl({ path: node.filePath, members: node.id });

/** One level further down. */
export function itemUrl({ node, path, symbols }: MapItem): string {
  if (!node) return exploreUrl({ path });
  return isType(node) && symbols > 0 ? membersUrl(node) : nodeUrl(node);
}
