// Looks for bytes in the places where a cluster keeps them.
import * as fs from "node:fs";
import * as path from "node:path";
import type { S3 } from "./peers.ts";

/** The addresses, by the back door, of all objects under a prefix. */
export async function objectsUnder(s3: S3, prefix: string): Promise<string[]> {
  const folder = `${s3.backDoor}/${prefix}`;
  const response = await fetch(`${folder}/?limit=10000`, { headers: { accept: "application/json" } });
  if (!response.ok) return [];
  const { Entries } = (await response.json()) as { Entries: { FullPath: string; Mode: number }[] | null };
  const found: string[] = [];
  for (const { FullPath, Mode } of Entries ?? []) {
    const name = path.basename(FullPath);
    const isFolder = Mode >= 2 ** 31;
    found.push(...(isFolder ? await objectsUnder(s3, `${prefix}/${name}`) : [`${folder}/${name}`]));
  }
  return found;
}

export async function bucketHas(s3: S3, prefix: string, text: string): Promise<boolean> {
  for (const url of await objectsUnder(s3, prefix)) {
    if (Buffer.from(await (await fetch(url)).arrayBuffer()).includes(text)) return true;
  }
  return false;
}

/** Throws if a file goes while it is read. */
export function folderHas(folder: string, text: string): boolean {
  const entries = fs.readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.some((entry) => entry.isFile() && fs.readFileSync(path.join(entry.parentPath, entry.name)).includes(text));
}
