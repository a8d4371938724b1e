// What the explorer's three kinds of drawings share.
import { useEffect } from "preact/hooks";
import type { Node } from "../api/schema.ts";
import { amend, type Params, urlWith } from "../app/route.ts";
import { exploreUrl } from "./places.ts";

export interface SceneProps {
  params: Params;
  snapshot: string;
  /** Tells which node the scene is about, if any. */
  onFocus: (node: Node | undefined) => void;
  onFindPath: (from: Node) => void;
}

export function useReportedFocus({ onFocus }: SceneProps, node: Node | undefined): void {
  useEffect(() => {
    onFocus(node);
    return () => onFocus(undefined);
  }, [node]);
}

export const select = (id: string | undefined): void => amend(urlWith({ select: id }));

export function BackToMap() {
  return (
    <a class="button" href={exploreUrl({})}>
      Go to the map
    </a>
  );
}
