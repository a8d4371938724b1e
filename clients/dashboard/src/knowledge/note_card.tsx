import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { CodeLink, KnowledgeItem } from "../api/schema.ts";
import { urlWith } from "../app/route.ts";
import { nodeUrl } from "../explore/places.ts";
import { day, moment, plural } from "../ui/format.ts";
import { Icon } from "../ui/icon.tsx";
import { Tag } from "../ui/rows.tsx";

const endings: Record<string, [label: string, tone: string] | undefined> = {
  ended: ["No longer true", "plain"],
  superseded: ["Superseded", "changed"],
  pruned: ["Pruned", "plain"],
  retracted: ["Never true", "removed"],
};

export const isStale = ({ changed, gone }: CodeLink): boolean => changed || gone;

/** A relationship may have no sentence of its own. */
export const sentenceOf = ({ text, head, tail, type }: KnowledgeItem): string =>
  text || [head?.text, type.toLowerCase().replaceAll("_", " "), tail?.text].join(" ");

export function Ending({ item }: { item: KnowledgeItem }) {
  const [label, tone] = endings[item.ending] ?? [];
  const isAhead = item.ending !== "retracted" && (item.validTo ?? 0) > Date.now() * 1000;
  return label ? <Tag tone={tone}>{isAhead ? `Until ${day(item.validTo!)}` : label}</Tag> : null;
}

export function Siblings({ item, siblings }: { item: KnowledgeItem; siblings?: number }) {
  if (!siblings) return null;
  return (
    <a class="small" href={urlWith({ source: item.provenance?.source })}>
      {plural(siblings, "more passage")} of {item.title || item.provenance?.source}
    </a>
  );
}

function CodeChip({ link }: { link: CodeLink }) {
  const name = link.qualifiedName || link.filePath || link.mention;
  const former = link.formerName || link.formerPath;
  const state = link.gone ? "removed" : link.changed ? "changed" : former ? "renamed" : "plain";
  const note = link.gone ? "gone" : link.changed ? "changed since" : former && `was ${former}`;
  const content = [<code>{name}</code>, note && <span>{note}</span>];
  if (link.gone) return <span class={`chip tone-${state}`}>{content}</span>;
  const kind = name === link.filePath ? "File" : undefined;
  return (
    <a class={`chip tone-${state}`} title={link.filePath} href={nodeUrl({ ...link, id: link.node, kind })}>
      {content}
    </a>
  );
}

interface Props {
  item: KnowledgeItem;
  links?: CodeLink[];
  /** For a side panel: less text, and only the links that have news. */
  isBrief?: boolean;
  siblings?: number;
  /** Buttons for its heading. */
  children?: ComponentChildren;
}

export function NoteCard({ item, links = [], isBrief, siblings, children }: Props) {
  const [isWhole, setWhole] = useState(false);
  const text = sentenceOf(item);
  const isLong = text.length > (isBrief ? 240 : 520) || text.split("\n").length > 6;
  const { source, author } = item.provenance ?? {};
  const origin = [item.speaker || author, item.title || source, item.citation].filter(Boolean);
  const shownLinks = isBrief ? links.filter(isStale) : links;
  return (
    <article class={isBrief ? "note brief" : "note card"}>
      <header>
        <Tag tone={item.kind === "passage" ? "plain" : "folder"}>
          {item.kind === "relationship" ? "Fact" : item.type === "Passage" ? "Document" : item.type}
        </Tag>
        <Ending item={item} />
        <span class="origin">{[...new Set(origin)].join(" · ")}</span>
        {children}
        <span class="when" title={`Recorded ${moment(item.knownFrom)}`}>
          {day(item.validFrom ?? item.knownFrom)}
        </span>
      </header>
      <p class={isLong && !isWhole ? "text clamped" : "text"}>{text}</p>
      {isLong && (
        <button class="link" onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Show less" : "Show all"}
        </button>
      )}
      {item.head && item.text && (
        <p class="triple">
          {item.head.text} <Icon name="arrow" /> <code>{item.type}</code> <Icon name="arrow" />{" "}
          {item.tail?.text}
        </p>
      )}
      {(shownLinks.length > 0 || siblings) && (
        <footer>
          {shownLinks.slice(0, 12).map((link) => (
            <CodeChip link={link} />
          ))}
          {shownLinks.length > 12 && <span class="muted small">and {shownLinks.length - 12} more</span>}
          <Siblings item={item} siblings={siblings} />
        </footer>
      )}
    </article>
  );
}
