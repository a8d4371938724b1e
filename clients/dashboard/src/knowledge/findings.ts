// Finds knowledge, and what has become of the code that it mentions.
import { call } from "../api/client.ts";
import type { CodeLink, KnowledgeItem, KnowledgeKind } from "../api/schema.ts";
import { resolve } from "../api/snapshot.ts";
import type { Params } from "../app/route.ts";
import { isStale, sentenceOf } from "./note_card.tsx";

export interface Finding {
  item: KnowledgeItem;
  links?: CodeLink[];
  /** How many more passages of its document it stands for. */
  siblings?: number;
}

export interface Findings {
  findings: Finding[];
  /** A limit left some out. */
  more: boolean;
  warnings: string[];
}

export const maxFindings = 1000;
const itemsPerCall = 500;

export const momentOf = ({ at, knownAt }: Params) => ({ at, knownAt });

/** Links them to the present code. */
export async function link(items: KnowledgeItem[], signal: AbortSignal): Promise<Finding[]> {
  const findings: Finding[] = items.map((item) => ({ item }));
  const mentioning = findings.filter(({ item }) => item.mentions.length > 0);
  if (mentioning.length === 0) return findings;
  const { snapshot } = await resolve({}, () => {}, signal);
  for (let start = 0; start < mentioning.length; start += itemsPerCall) {
    const some = mentioning.slice(start, start + itemsPerCall);
    const items = some.map(({ item: { mentions, statedMentions, provenance } }) => ({
      mentions,
      statedMentions,
      provenance,
    }));
    const { notes } = await call("POST /notes/link", { snapshot, items }, { signal });
    some.forEach((finding, index) => (finding.links = notes[index].links));
  }
  return findings;
}

async function findStale(params: Params, signal: AbortSignal): Promise<Findings> {
  const { items, more } = await call(
    "GET /knowledge/mentions",
    { all: true, moment: momentOf(params) },
    { signal },
  );
  const words = (params.q ?? "").toLowerCase().split(/\s+/);
  const wanted = items.filter(
    (item) =>
      (!params.kind || item.kind === params.kind) &&
      (item.provenance?.source ?? "").startsWith(params.source ?? "") &&
      words.every((word) => sentenceOf(item).toLowerCase().includes(word)),
  );
  const stale = (await link(wanted, signal)).filter(({ links }) => links?.some(isStale));
  // What was extracted from a note mentions what the note does.
  const ids = new Set(stale.map(({ item }) => item.id));
  return { findings: stale.filter(({ item }) => !ids.has(item.parent)), more, warnings: [] };
}

/** One passage for each document, so that a long one does not bury the notes. */
function withDocumentsFolded(findings: Finding[]): Finding[] {
  const firsts = new Map<string, Finding>();
  return findings.filter((finding) => {
    const { type, parent, ending } = finding.item;
    if (type !== "Passage" || !parent) return true;
    const first = firsts.get(`${parent} ${ending}`);
    if (first) first.siblings = (first.siblings ?? 0) + 1;
    else firsts.set(`${parent} ${ending}`, finding);
    return !first;
  });
}

export async function find(params: Params, limit: number, signal: AbortSignal): Promise<Findings> {
  if (params.show === "stale") return findStale(params, signal);
  const request = {
    text: params.q,
    sourcePrefix: params.source,
    moment: momentOf(params),
    kinds: params.kind ? [params.kind as KnowledgeKind] : [],
    timeline: params.show === "timeline",
    limit,
  };
  const { hits, more, warnings, filtersOnly } = await call("GET /knowledge", request, { signal });
  if (filtersOnly) return { findings: [], more: false, warnings };
  const ids = new Set(hits.map(({ item }) => item!.id));
  const findings = hits.map(({ item }) => ({ item: item! })).filter(({ item }) => !ids.has(item.parent));
  return { findings: params.q || params.source ? findings : withDocumentsFolded(findings), more, warnings };
}
