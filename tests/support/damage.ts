// Ways to damage the folder of a database.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import * as path from "node:path";
import type { Files } from "./sandbox.ts";

/** Files whose texts fill many blocks of a table. Each has one line with "the needle". */
export function haystack(count: number): Files {
  const straw = (seed: string) => createHash("sha512").update(seed).digest("base64");
  const text = (file: number) => Array.from({ length: 20 }, (_, line) => `${straw(`${file} ${line}`)}\n`).join("");
  return Object.fromEntries(Array.from({ length: count }, (_, i) => [`hay_${i}.txt`, `${text(i)}the needle\n`]));
}

/** A hash of each file. */
export function bytesOf(folder: string): Record<string, string> {
  const hash = (name: string) => createHash("sha256").update(fs.readFileSync(path.join(folder, name))).digest("hex");
  return Object.fromEntries(fs.readdirSync(folder).map((name) => [name, hash(name)]));
}

function largest(folder: string, pattern: RegExp): string {
  const files = fs.readdirSync(folder).filter((name) => pattern.test(name));
  const [file] = files.map((name) => path.join(folder, name)).sort((a, b) => fs.statSync(b).size - fs.statSync(a).size);
  assert.ok(fs.statSync(file).size > 0, file);
  return file;
}

/** In place, so that a process that has the file open sees it. `from` and `to` are shares of its size. */
function overwrite(file: string, from: number, to = from): void {
  const { size } = fs.statSync(file);
  const junk = Buffer.alloc(Math.max(8, Math.floor((to - from) * size)), "damage");
  const descriptor = fs.openSync(file, "r+");
  fs.writeSync(descriptor, junk, 0, junk.length, Math.floor(from * size));
  fs.closeSync(descriptor);
}

function cut(file: string, share: number): void {
  fs.truncateSync(file, Math.floor(share * fs.statSync(file).size));
}

export function removeCurrent(folder: string): void {
  fs.rmSync(path.join(folder, "CURRENT"));
}

/** Of the largest table. Its index comes last, so an early part shows only when it is read. */
export function breakBlocks(folder: string, from: number, to: number): void {
  overwrite(largest(folder, /\.sst$/), from, to);
}

export const damages: Record<string, (folder: string) => void> = {
  "no CURRENT": removeCurrent,
  "a garbled CURRENT": (folder) => fs.writeFileSync(path.join(folder, "CURRENT"), Buffer.from([0xff, 0, 0x1b, 10])),
  "an empty FORMAT": (folder) => fs.writeFileSync(path.join(folder, "FORMAT"), ""),
  "no manifest": (folder) => fs.rmSync(largest(folder, /^MANIFEST/)),
  "a manifest cut short": (folder) => cut(largest(folder, /^MANIFEST/), 0.9),
  "no log": (folder) => fs.rmSync(largest(folder, /\.log$/)),
  "a log with a damaged middle": (folder) => overwrite(largest(folder, /\.log$/), 0.3),
  "a missing table": (folder) => fs.rmSync(largest(folder, /\.sst$/)),
  "a table cut short": (folder) => cut(largest(folder, /\.sst$/), 0.5),
  "bad blocks": (folder) => breakBlocks(folder, 0, 0.8),
};
