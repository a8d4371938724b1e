// The rows of docs/limits.md.
import * as fs from "node:fs";

export interface Row {
  name: string;
  /** The numbers of its second cell, in order; sizes are in bytes. */
  figures: number[];
}

const UNITS: Record<string, number> = { million: 1e6, KB: 1e3, MB: 1e6, GB: 1e9, MiB: 2 ** 20, GiB: 2 ** 30 };
const FIGURE = new RegExp(`(\\d+(?:,\\d{3})*)(?: (${Object.keys(UNITS).join("|")}))?`, "g");

export function readRows(): Row[] {
  const page = fs.readFileSync(new URL("../../docs/limits.md", import.meta.url), "utf8");
  const rows = [...page.matchAll(/^\| (.+?) \| (.+?) \|/gm)].filter(([, name]) => name !== "What");
  return rows.map(([, name, limit]) => ({
    name: name.replace(/\[(.*)\]\(.*\)/, "$1"),
    figures: [...limit.matchAll(FIGURE)].map(([, digits, unit]) => Number(digits.replaceAll(",", "")) * (UNITS[unit] ?? 1)),
  }));
}
