import { useState } from "preact/hooks";
import { call } from "../api/client.ts";
import { useLoad } from "../api/hooks.ts";
import type { Node } from "../api/schema.ts";
import { useSnapshot } from "../api/snapshot.ts";
import { currentRoute, type Params } from "../app/route.ts";
import { Picker } from "../ui/picker.tsx";
import { Problem, Progress } from "../ui/states.tsx";
import { NodeLabel } from "./node_row.tsx";

const typingPauseMs = 120;

export function SymbolSearch(props: { title: string; onPick: (node: Node) => void; onClose: () => void }) {
  const [text, setText] = useState("");
  const { view, params } = currentRoute();
  const { rev, at }: Params = view === "explore" ? params : {};
  const resolved = useSnapshot({ rev, at });
  const request = { snapshot: resolved.data?.snapshot, query: text.trim(), window: { limit: 30 } };
  const search = async (signal: AbortSignal) => {
    await new Promise((resolve) => setTimeout(resolve, typingPauseMs));
    return call("GET /search", request, { signal });
  };
  const found = useLoad(request, request.snapshot && request.query ? search : undefined);
  const hits = found.data?.hits ?? [];
  const error = resolved.error ?? found.error;

  function advice() {
    if (error) return <Problem error={error} />;
    if (resolved.progress) return <Progress progress={resolved.progress} />;
    if (!request.query) return "Type a name, a path, or a few words on what the code does.";
    if (found.data && hits.length === 0)
      return `Nothing matches “${request.query}”. Try fewer or other words.`;
  }

  return (
    <Picker
      title={props.title}
      placeholder={`${props.title}…`}
      text={text}
      onText={setText}
      options={hits.map((node) => ({ content: <NodeLabel node={node} />, pick: () => props.onPick(node) }))}
      isBehind={resolved.loading || found.loading}
      onClose={props.onClose}
    >
      {advice()}
    </Picker>
  );
}
