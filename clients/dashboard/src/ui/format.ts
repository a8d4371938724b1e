// Numbers, times and paths for people. Times are microseconds since 1970, as in the API.
export const count = (value: number): string => value.toLocaleString("en");

export const compact = (value: number): string =>
  value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: value < 1000 ? 3 : 2 });

export const plural = (value: number, noun: string, nouns = `${noun}s`): string =>
  `${count(value)} ${value === 1 ? noun : nouns}`;

export const percent = (part: number, whole: number): string =>
  `${whole ? ((100 * part) / whole).toFixed(1) : 0}%`;

export function bytes(value: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(value, 1)) / 3));
  return `${count(Number((value / 1000 ** power).toPrecision(3)))} ${["B", "kB", "MB", "GB"][power]}`;
}

export const day = (time: number): string =>
  new Date(time / 1000).toLocaleDateString("en-GB", { dateStyle: "medium" });

export const moment = (time: number): string =>
  new Date(time / 1000).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

export function ago(time: number): string {
  const minutes = Math.floor((Date.now() - time / 1000) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${plural(minutes, "minute")} ago`;
  return minutes < 24 * 60 ? `${plural(Math.floor(minutes / 60), "hour")} ago` : day(time);
}

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** Cuts the middle out, since names tend to differ at their ends. */
export function shortened(text: string, most: number): string {
  const letters = [...text.slice(0, 1000)];
  if (letters.length <= most) return text;
  const start = Math.floor(most * 0.4);
  return [...letters.slice(0, start), "…", ...letters.slice(start + 1 - most)].join("");
}
