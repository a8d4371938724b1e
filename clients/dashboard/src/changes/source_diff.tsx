// The text of a file or symbol before and after a change, as one listing.
import { diffArrays } from "diff";
import { call } from "../api/client.ts";
import { useLoad } from "../api/hooks.ts";
import { Code, type CodeLine, codeLines } from "../ui/source.tsx";
import { Loaded } from "../ui/states.tsx";

/** Without lines it is the whole file. */
export interface Side {
  snapshot: string;
  path: string;
  startLine?: number;
  endLine?: number;
}

const contextLines = 3;
const maxEdits = 2000;

const textOf = ({ pieces }: CodeLine) => pieces.map(({ text }) => text).join("");

function merged(before: CodeLine[], after: CodeLine[]): CodeLine[] {
  const marked = (lines: CodeLine[], change: CodeLine["change"]) =>
    lines.map((line) => ({ ...line, change }));
  const runs = diffArrays(before.map(textOf), after.map(textOf), { maxEditLength: maxEdits });
  if (!runs) return [...marked(before, "removed"), ...marked(after, "added")];
  let [old, now] = [0, 0];
  return runs.flatMap(({ added, removed, count }, index): CodeLine[] => {
    if (removed) return marked(before.slice(old, (old += count)), "removed");
    const lines = after.slice(now, (now += count));
    if (added) return marked(lines, "added");
    old += count;
    if (runs.length === 1 || count <= 4 * contextLines) return lines;
    const head = index === 0 ? [] : lines.slice(0, contextLines);
    const tail = index === runs.length - 1 ? [] : lines.slice(-contextLines);
    return [
      ...head,
      { pieces: [{ text: `${count - head.length - tail.length} unchanged lines`, type: "" }] },
      ...tail,
    ];
  });
}

async function read(side: Side | undefined, signal: AbortSignal) {
  if (!side) return { lines: [], isCut: false };
  const { lines, totalLines } = await call("GET /source", side, { signal });
  return {
    lines: codeLines(lines, side.path),
    isCut: (lines.at(-1)?.number ?? Infinity) < Math.min(side.endLine ?? totalLines, totalLines),
  };
}

export function SourceDiff({ before, after }: { before?: Side; after?: Side }) {
  const load = useLoad([before, after], async (signal) => {
    const [old, now] = await Promise.all([read(before, signal), read(after, signal)]);
    return { lines: merged(old.lines, now.lines), isCut: old.isCut || now.isCut };
  });
  return (
    <Loaded inline load={load}>
      {({ lines, isCut }) => (
        <>
          {lines.length > 0 ? (
            <Code lines={lines} label="Changed lines" />
          ) : (
            <p class="muted">The file is empty.</p>
          )}
          {isCut && <p class="muted small">It is long, so only its first 5,000 lines are compared.</p>}
        </>
      )}
    </Loaded>
  );
}
