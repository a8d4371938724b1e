// The links between the docs' pages.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { pages, read, withoutCode } from "./docs/pages.ts";
import { root } from "./support/dev.ts";

/** As GitHub makes them from the headings. */
function anchorsOf(page: string): string[] {
  const headings = withoutCode(read(page)).match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map((heading) => heading.toLowerCase().replace(/[^\p{L}\d _-]/gu, "").replaceAll(" ", "-"));
}

function linksOf(page: string): { file: string; anchor?: string }[] {
  const targets = withoutCode(read(page)).replace(/`[^`\n]*`/g, "").match(/(?<=\]\()[^)\s]+/g) ?? [];
  return targets
    .filter((target) => !target.includes("://"))
    .map((target) => target.split("#"))
    .map(([file, anchor]) => ({ file: file ? path.join(path.dirname(page), file) : page, anchor }));
}

test("each link leads to a file, and to a heading in it", () => {
  const broken = pages.flatMap((page) =>
    linksOf(page)
      .filter(({ file, anchor }) => !fs.existsSync(path.join(root, file)) || (anchor && !anchorsOf(file).includes(anchor)))
      .map(({ file, anchor }) => `${page}: ${file}#${anchor ?? ""}`),
  );
  assert.deepEqual(broken, []);
});

test("the README links to each page of docs/", () => {
  const linked = linksOf("README.md").map(({ file }) => file);
  assert.deepEqual(pages.filter((page) => path.dirname(page) === "docs" && !linked.includes(page)), []);
});
