import type { ComponentChildren } from "preact";
import type { Lookup, Node } from "../api/schema.ts";
import { baseName, plural } from "../ui/format.ts";
import { KindMark, Named, Rows, Tag } from "../ui/rows.tsx";
import { Empty } from "../ui/states.tsx";
import { placeOf } from "./items.ts";
import { exploreUrl, nodeUrl } from "./places.ts";

export function NodeLabel({ node }: { node: Node }) {
  return (
    <>
      <KindMark kind={node.kind} />
      <Named
        name={node.kind === "File" ? baseName(node.filePath) : node.qualifiedName}
        detail={placeOf(node)}
      />
      {node.isTest && <Tag tone="test">test</Tag>}
    </>
  );
}

export function NodeRow({
  node,
  href,
  children,
}: {
  node: Node;
  href?: string;
  children?: ComponentChildren;
}) {
  return (
    <a class="row" href={href ?? nodeUrl(node)}>
      <NodeLabel node={node} />
      {children}
    </a>
  );
}

/** For a name that means no symbol, or several. The choice is the user's. */
export function Unsettled({
  name,
  lookup,
  urlFor,
}: {
  name: string;
  lookup: Lookup;
  urlFor: (node: Node) => string;
}) {
  const isAmbiguous = lookup.matches.length > 0;
  const nodes = isAmbiguous ? lookup.matches : lookup.suggestions;
  return (
    <Empty
      icon="search"
      title={
        isAmbiguous
          ? `${plural(lookup.total, "symbol")} are called “${name}”`
          : `No symbol is called “${name}”`
      }
    >
      <p>
        {lookup.unresolvedCalls > 0 &&
          `The name is used in ${plural(lookup.unresolvedCalls, "call")} whose target is unknown. `}
        {isAmbiguous ? (
          "Which one do you mean?"
        ) : nodes.length > 0 ? (
          "These are close:"
        ) : (
          <a href={exploreUrl({})}>Go to the map</a>
        )}
      </p>
      {nodes.length > 0 && (
        <div class="card choices">
          <Rows items={nodes} first={8} total={Math.max(lookup.total, nodes.length)}>
            {(node) => <NodeRow node={node} href={urlFor(node)} />}
          </Rows>
        </div>
      )}
    </Empty>
  );
}
