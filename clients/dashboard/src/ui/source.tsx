import { useMemo } from "preact/hooks";
import type { SourceLine } from "../api/schema.ts";
import { highlight, type Piece } from "./highlight.ts";

export interface CodeLine {
  /** Unset for a line that stands for some that are left out. */
  number?: number;
  pieces: Piece[];
  change?: "added" | "removed";
}

/** The white space that all lines start with. A narrow panel has no room for it. */
function sharedIndent(lines: SourceLine[]): number {
  const indents = lines.map(({ text }) => text.search(/\S/)).filter((indent) => indent >= 0);
  return indents.length > 0 ? Math.min(...indents) : 0;
}

export function codeLines(lines: SourceLine[], path: string): CodeLine[] {
  const indent = sharedIndent(lines);
  const pieces = highlight(
    lines.map(({ text }) => text.slice(indent)),
    path,
  );
  return lines.map(({ number }, index) => ({ number, pieces: pieces[index] }));
}

export function Code({ lines, label }: { lines: CodeLine[]; label: string }) {
  return (
    <div class="source" role="region" aria-label={label} tabIndex={0}>
      <div class="lines">
        {lines.map(({ number, pieces, change }, index) => (
          <div key={index} class={`line ${change ?? (number ? "" : "gap")}`}>
            <span class="number" data-number={number} />
            <code>
              {pieces.map(({ text, type }) => (type ? <span class={`t-${type}`}>{text}</span> : text))}
            </code>
          </div>
        ))}
      </div>
    </div>
  );
}

export function Source({ lines, path }: { lines: SourceLine[]; path: string }) {
  return <Code lines={useMemo(() => codeLines(lines, path), [lines, path])} label={`Source of ${path}`} />;
}
