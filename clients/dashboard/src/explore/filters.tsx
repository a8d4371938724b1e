// The parameter `hide` lists what is switched off, so that a plain URL shows everything.
import type { EdgeKind, MapFilterInput, NodeKind } from "../api/schema.ts";
import { amend, listParam, type Params, urlWith } from "../app/route.ts";
import { Check, Popover } from "../ui/controls.tsx";
import { Icon } from "../ui/icon.tsx";

const nodeKinds: [NodeKind, string][] = [
  ["Function", "Functions"],
  ["Class", "Classes"],
  ["Interface", "Interfaces"],
  ["Type", "Types"],
  ["Variable", "Variables"],
  ["Component", "Components"],
  ["Package", "Packages"],
];

const edgeKinds: [EdgeKind, string][] = [
  ["CALLS", "Calls"],
  ["REFERENCES", "References"],
  ["IMPORTS", "Imports"],
  ["EXTENDS", "Extends"],
  ["IMPLEMENTS", "Implements"],
  ["DEPENDS_ON", "Depends on"],
];

const certainties: [string, string][] = [
  ["resolved", "Resolved"],
  ["possible", "Possible"],
];

export function filterOf(params: Params): MapFilterInput {
  const hidden = listParam(params.hide);
  const shown = <T extends string>(kinds: [T, string][]) =>
    kinds.map(([kind]) => kind).filter((kind) => !hidden.includes(kind));
  return {
    // An empty list would mean all. Files always pass, and no link is of the kind CONTAINS.
    nodeKinds: [...shown(nodeKinds), "File"],
    edgeKinds: [...(shown(certainties).length > 0 ? shown(edgeKinds) : []), "CONTAINS"],
    certainty: hidden.includes("possible")
      ? "resolved"
      : hidden.includes("resolved")
        ? "possible"
        : undefined,
    withoutTests: hidden.includes("tests"),
  };
}

export function Filters({ params }: { params: Params }) {
  const hidden = listParam(params.hide);
  const checks = (options: [string, string][]) =>
    options.map(([name, label]) => (
      <Check
        key={name}
        label={label}
        checked={!hidden.includes(name)}
        onChange={(isShown) =>
          amend(
            urlWith({ hide: (isShown ? hidden.filter((each) => each !== name) : [...hidden, name]).join() }),
          )
        }
      />
    ));
  return (
    <Popover
      button={[
        <Icon name="filter" />,
        "Filter",
        hidden.length > 0 && <span class="badge">{hidden.length}</span>,
      ]}
    >
      <div class="filters">
        <fieldset>
          <legend>Symbols</legend>
          {checks(nodeKinds)}
        </fieldset>
        <fieldset>
          <legend>Links</legend>
          {checks(edgeKinds)}
        </fieldset>
        <fieldset>
          <legend>Certainty</legend>
          {checks(certainties)}
        </fieldset>
        <fieldset>
          <legend>Also show</legend>
          {checks([["tests", "Tests"]])}
          <Check
            label="Weaker links"
            checked={params.links === "all"}
            onChange={(all) => amend(urlWith({ links: all ? "all" : "" }))}
          />
        </fieldset>
      </div>
    </Popover>
  );
}
