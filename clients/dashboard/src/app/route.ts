// All that decides what is on the screen lives in the URL's fragment: "#/VIEW?NAME=VALUE".
import { Store, useStore } from "./store.ts";

export type Params = Record<string, string | undefined>;

export interface Route {
  view: string;
  params: Params;
}

export function parseRoute(hash: string): Route {
  const [, view = "", query] = /^#?(?:\/([^?]*))?\??(.*)$/s.exec(hash)!;
  return { view: view || "explore", params: Object.fromEntries(new URLSearchParams(query)) };
}

const fragment = new Store(location.hash);
addEventListener("hashchange", () => fragment.set(location.hash));

export const currentRoute = (): Route => parseRoute(location.hash);
export const useRoute = (): Route => parseRoute(useStore(fragment));

/** Stays in the current repository unless `params` names another. Empty values are left out. */
export function urlOf(view: string, params: Params = {}): string {
  const query = Object.entries({ repo: currentRoute().params.repo, ...params })
    .filter(([, value]) => value)
    .map((pair) => new URLSearchParams([pair as [string, string]]).toString())
    .join("&")
    .replace(/%(2F|3A|2C)/g, decodeURIComponent);
  return `#/${view}${query && "?"}${query}`;
}

/** The current URL with some parameters changed. */
export function urlWith(changes: Params): string {
  const { view, params } = currentRoute();
  return urlOf(view, { ...params, ...changes });
}

export function go(url: string): void {
  location.hash = url;
}

/** Like `go`, for a change too small to deserve a step of the Back button. */
export function amend(url: string): void {
  history.replaceState(null, "", url);
  fragment.set(location.hash);
}

export const listParam = (value: string | undefined): string[] => (value ? value.split(",") : []);
