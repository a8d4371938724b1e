// Writes and reads through gRPC, for tests and benchmarks of the journals.
import type { JsonObject } from "@bufbuild/protobuf";
import type { Caller } from "./caller.ts";

export interface Item {
  id: string;
  text?: string;
  properties?: string;
  head?: { text: string };
  tail?: { text: string };
  knownFrom: string;
  knownTo?: string;
  validFrom?: string;
  validTo?: string;
}

export interface Written {
  items: Item[];
  added?: number;
  knownAt: string;
}

/** The rights are for an inner port. The front door puts the caller's own in their place. */
export function contextOf(repository: string): JsonObject {
  return { repository, rights: { principal: "admin", everywhere: "ACCESS_ADMIN" } };
}

/** A Remember request that makes `value` the only one of `name`. */
export function setting(repository: string, name: string, value: string): JsonObject {
  const ends = { head: { text: name, type: "Setting" }, tail: { text: value, type: "Value" } };
  return { context: contextOf(repository), statements: [{ ...ends, type: "IS_SET_TO", singleValued: true }] };
}

export function set(caller: Caller, repository: string, name: string, value: string): Promise<Written> {
  return caller.ask<Written>("KnowledgeService.Remember", setting(repository, name, value));
}

export async function recall(caller: Caller, repository: string, more: JsonObject): Promise<Item[]> {
  const request = { context: contextOf(repository), limit: 1000, ...more };
  const { hits = [] } = await caller.ask<{ hits?: { item: Item }[] }>("KnowledgeService.Recall", request);
  return hits.map((hit) => hit.item);
}

/** A name that has no facts would be answered with those of others. */
export async function factsOf(caller: Caller, repository: string, name: string, more: JsonObject): Promise<Item[]> {
  const items = await recall(caller, repository, { text: name, relationType: "IS_SET_TO", ...more });
  return items.filter((item) => item.head?.text === name);
}

/** The values of a setting: now, or at the moment or over the timeline that `more` asks for. */
export async function valuesOf(caller: Caller, repository: string, name: string, more: JsonObject = {}): Promise<string[]> {
  return (await factsOf(caller, repository, name, more)).flatMap((item) => item.tail?.text ?? []);
}

export interface Resolved {
  repository: string;
  snapshot: string;
  commit: string;
}

/** The repository's default branch. */
export function resolve(caller: Caller, repository: string, more: JsonObject = {}): Promise<Resolved> {
  return caller.ask<Resolved>("IngestService.Resolve", { context: contextOf(repository), ...more });
}

export interface RefState {
  ref: string;
  commit: string;
  validFrom: string;
}

/** The commits that the branch main has been at, oldest first. */
export async function timelineOf(caller: Caller, repository: string): Promise<RefState[]> {
  const request = { context: contextOf(repository), withHistory: true };
  const { states = [] } = await caller.ask<{ states?: RefState[] }>("SnapshotService.ListRefs", request);
  return states.filter((state) => state.ref.endsWith("branches/main"));
}
