// The frame of the views that scroll as a whole.
import type { ComponentChildren } from "preact";
import { IconButton } from "./controls.tsx";
import { Icon } from "./icon.tsx";

interface Headed {
  title: string;
  lead?: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Page({ title, lead, actions, children }: Headed) {
  return (
    <div class="page">
      <header class="heading">
        <div>
          <h1>{title}</h1>
          <p class="muted">{lead}</p>
        </div>
        <div class="actions">{actions}</div>
      </header>
      {children}
    </div>
  );
}

export function Card({ title, lead, actions, children }: Headed) {
  return (
    <section class="card padded" aria-label={title}>
      <header class="heading">
        <div>
          <h2>{title}</h2>
          {lead && <p class="muted">{lead}</p>}
        </div>
        {actions && <div class="actions">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

export function Notice(props: { tone: "good" | "warn"; onClose?: () => void; children: ComponentChildren }) {
  return (
    <p class={`notice ${props.tone}`} role="status">
      <Icon name={props.tone === "good" ? "check" : "alert"} />
      <span>{props.children}</span>
      {props.onClose && <IconButton icon="close" label="Dismiss" onClick={props.onClose} />}
    </p>
  );
}

interface TableProps {
  label: string;
  /** A heading that starts with "#" is that of a column of numbers. */
  headings: string[];
  rows: ComponentChildren[][];
}

export function Table({ label, headings, rows }: TableProps) {
  const classOf = (column: number) => (headings[column].startsWith("#") ? "numeric" : undefined);
  return (
    <div class="table" role="region" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {headings.map((heading, column) => (
              <th scope="col" class={classOf(column)}>
                {heading.replace(/^#/, "")}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {row.map((cell, column) => (
                <td class={classOf(column)}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
