// The parts that lists and side panels are made of.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { count } from "./format.ts";
import { Icon } from "./icon.tsx";

const letters: Record<string, string> = { Function: "ƒ", Component: "‹›", Entity: "“" };

/** `kind` is that of a node, or "Folder". */
export function KindMark({ kind }: { kind: string }) {
  const tone = kind.toLowerCase();
  return (
    <span class={`kind-mark tone-${tone}`} title={kind} aria-hidden="true">
      {tone === "folder" || tone === "file" ? <Icon name={tone} /> : (letters[kind] ?? kind[0])}
    </span>
  );
}

export function Tag(props: { tone?: string; title?: string; children: ComponentChildren }) {
  return (
    <span class={`tag tone-${props.tone ?? "plain"}`} title={props.title}>
      {props.children}
    </span>
  );
}

/** A name with a quieter line under it. Both are cut to fit. */
export function Named({ name, detail }: { name: string; detail?: string }) {
  return (
    <span class="named" title={detail ? `${name}\n${detail}` : name}>
      <span class="name">{name}</span>
      {detail && <span class="detail">{detail}</span>}
    </span>
  );
}

interface SectionProps {
  title: string;
  total?: number;
  action?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, total, action, children }: SectionProps) {
  return (
    <section class="section" aria-label={title}>
      <header>
        <h3>{title}</h3>
        {total !== undefined && <span class="total">{count(total)}</span>}
        {action}
      </header>
      {children}
    </section>
  );
}

interface RowsProps<T> {
  items: T[];
  first?: number;
  /** How many there are, if the server sent only some. */
  total?: number;
  children: (item: T) => ComponentChildren;
}

/** A list that shows its first items, and more on request. */
export function Rows<T>({ items, first = 6, total = items.length, children }: RowsProps<T>) {
  const [shown, setShown] = useState(first);
  const more = Math.min(items.length - shown, 200);
  return (
    <ul class="rows">
      {items.slice(0, shown).map((item, index) => (
        <li key={index}>{children(item)}</li>
      ))}
      {more > 0 && (
        <li>
          <button class="link more" onClick={() => setShown(shown + more)}>
            Show {count(more)} more
          </button>
        </li>
      )}
      {more <= 0 && total > items.length && (
        <li class="muted small more">{count(total - items.length)} more are not listed.</li>
      )}
    </ul>
  );
}

export function Figures({ figures }: { figures: [label: string, value: string][] }) {
  return (
    <dl class="figures">
      {figures.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
