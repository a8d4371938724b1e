// Runs the tool that an agent calls first, and shows its answer unchanged.
import { useState } from "preact/hooks";
import { callTool } from "../api/client.ts";
import { useLoad } from "../api/hooks.ts";
import { useSnapshot } from "../api/snapshot.ts";
import { go, type Params, urlOf, urlWith } from "../app/route.ts";
import { Choice, CopyButton, Field, submitOnControlEnter, submitting, useDraft } from "../ui/controls.tsx";
import { count } from "../ui/format.ts";
import { Page } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";

/** The same characters, with a heading in bold and a place in the code as a link. */
function marked(line: string) {
  if (/^[a-z][^:/]*:\n$/.test(line)) return <strong>{line}</strong>;
  const [, indent, place, symbol] = /^(\s*)(([^\s:]+\.\w+:\d+)(?:-\d+)?)/.exec(line) ?? [];
  if (!place) return line;
  return [
    indent,
    <a href={urlOf("explore", { symbol })}>{place}</a>,
    line.slice(indent.length + place.length),
  ];
}

function Answer({
  text,
  tokens,
  budget,
  call,
}: {
  text: string;
  tokens: number;
  budget: number;
  call: string;
}) {
  return (
    <section class="card answer" aria-label="Answer">
      <header>
        <div class="tokens">
          <span>
            <strong>{count(tokens)} tokens</strong> <span class="muted">of {count(budget)}, estimated</span>
          </span>
          <progress aria-label="Share of the budget" value={tokens} max={budget} />
        </div>
        <CopyButton text={text} />
      </header>
      <pre>{text.split(/(?<=\n)/).map(marked)}</pre>
      <footer>
        <span class="muted">The agent’s call</span>
        <code>{call}</code>
      </footer>
    </section>
  );
}

export function ContextView({ params }: { params: Params }) {
  const resolved = useSnapshot({});
  const settings = resolved.data?.settings;
  const task = useDraft(params.task);
  const tokens = useDraft(params.tokens);
  const depth = useDraft(params.depth);
  const [runs, setRuns] = useState(0);

  const args = {
    task: params.task,
    mode: params.mode,
    depth: params.depth ? Number(params.depth) : undefined,
    max_tokens: params.tokens ? Number(params.tokens) : undefined,
    cursor: params.cursor,
  };
  const load = useLoad(
    [args, runs],
    params.task && resolved.data ? (signal) => callTool("explore", args, { signal }) : undefined,
  );
  const preview = (mode = params.mode) => {
    const url = urlOf("context", { task: task.value.trim(), mode, tokens: tokens.value, depth: depth.value });
    if (url === location.hash) setRuns(runs + 1);
    else go(url);
  };

  return (
    <Page title="Context preview" lead="Exactly what an agent gets when it starts on a task">
      <form class="card padded" onSubmit={submitting(preview)}>
        <Field label="Task">
          <textarea
            required
            rows={3}
            placeholder="A question, some names, or a whole bug report with its stack trace"
            onKeyDown={submitOnControlEnter}
            {...task}
          />
        </Field>
        <div class="controls">
          <Choice
            label="Mode"
            options={[
              ["", "Short map"],
              ["deep", "With source"],
            ]}
            value={params.mode === "deep" ? "deep" : ""}
            onChange={preview}
          />
          <Field label="Token budget">
            <input type="number" min={1} placeholder={String(settings?.maxTokens ?? "")} {...tokens} />
          </Field>
          <Field label="Depth">
            <input type="number" min={1} max={20} placeholder={String(settings?.maxDepth ?? "")} {...depth} />
          </Field>
          <button class="primary last">Preview</button>
        </div>
      </form>
      <div class="stack" aria-busy={load.loading}>
        {!params.task ? (
          <Empty icon="spark" title="Describe a task">
            The answer names the code that matters, how it connects, its tests, and what the team knows about
            it.
          </Empty>
        ) : (
          <Loaded load={resolved.data ? load : { ...resolved, data: undefined }}>
            {({ text, tokens, cursor }) => (
              <>
                <Answer
                  text={text}
                  tokens={tokens}
                  budget={args.max_tokens ?? settings!.maxTokens!}
                  call={`explore ${JSON.stringify(args)}`}
                />
                {cursor && (
                  <div class="actions">
                    <a class="button" href={urlWith({ cursor })}>
                      Next page of the answer
                    </a>
                  </div>
                )}
              </>
            )}
          </Loaded>
        )}
      </div>
    </Page>
  );
}
