// The first step of every view: which snapshot to ask.
import { useState } from "preact/hooks";
import { call } from "./client.ts";
import { type Load, useLoad, useRefresh } from "./hooks.ts";
import type { IndexProgress, ResolveResponse } from "./schema.ts";

/** A revision, a mark or a moment. With none it is the present. */
export interface Revision {
  rev?: string;
  at?: string;
}

export interface SnapshotLoad extends Load<ResolveResponse> {
  /** Set while the snapshot is being indexed. */
  progress?: IndexProgress;
}

const waitMs = 400;
// In case the server answers without waiting.
const pauseMs = 100;
const refreshMs = 4000;

export async function resolve(
  { rev, at }: Revision,
  onProgress: (progress: IndexProgress | undefined) => void,
  signal?: AbortSignal,
): Promise<ResolveResponse> {
  try {
    for (;;) {
      const resolved = await call("GET /resolve", { rev, at, waitMs }, { signal });
      if (resolved.snapshot) return resolved;
      onProgress(resolved.progress);
      await new Promise((resume) => setTimeout(resume, pauseMs));
    }
  } finally {
    onProgress(undefined);
  }
}

/** Follows the repository: a save or a push gives a new snapshot within seconds. */
export function useSnapshot(revision: Revision): SnapshotLoad {
  const [progress, setProgress] = useState<IndexProgress>();
  const load = useLoad(revision, (signal) => resolve(revision, setProgress, signal));
  // Where no watcher runs, each question scans the working tree.
  const isCheap = load.data?.watching || !load.data?.root;
  useRefresh(load, isCheap && !revision.at ? refreshMs : undefined);
  return { ...load, data: load.loading ? undefined : load.data, progress };
}
