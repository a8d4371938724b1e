// Read-only Cypher, with the result as a table or a graph.
import { useMemo, useState } from "preact/hooks";
import { ApiError, call } from "../api/client.ts";
import { useLoad } from "../api/hooks.ts";
import type { IndexProgress, QueryResponse } from "../api/schema.ts";
import { resolve } from "../api/snapshot.ts";
import { amend, go, type Params, urlOf, urlWith } from "../app/route.ts";
import { legendOf } from "../explore/items.ts";
import { Graph } from "../graph/graph.tsx";
import { Choice, Field, submitOnControlEnter, submitting, useDraft } from "../ui/controls.tsx";
import { capitalized, count, plural } from "../ui/format.ts";
import { Notice, Table } from "../ui/page.tsx";
import { RevisionPicker } from "../ui/revision_picker.tsx";
import { Section } from "../ui/rows.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { examples } from "./examples.ts";
import { Cell, drawingOf, isNumber, maxVertices } from "./values.tsx";

const maxRows = 1000;

function parametersOf(text = ""): Record<string, unknown> {
  try {
    const parameters = JSON.parse(text.trim() || "{}");
    if (parameters?.constructor === Object) return parameters;
  } catch {
    // The message below says more than the parser's.
  }
  throw new ApiError("INVALID_ARGUMENT", 'Parameters are a JSON object, such as {"name": "main"}.');
}

function ResultGraph({ result }: { result: QueryResponse }) {
  const { diagram, urls, total } = useMemo(() => drawingOf(result), [result]);
  const [selected, setSelected] = useState<string>();
  if (total === 0) {
    return (
      <Empty icon="graph" title="There is nothing to draw">
        Return nodes, relationships or paths, as in <code>RETURN a, r, b</code>.
      </Empty>
    );
  }
  return (
    <Graph
      diagram={diagram}
      label="Result"
      selected={selected}
      onSelect={setSelected}
      onOpen={(id) => go(urls.get(id)!)}
      legend={legendOf(diagram.vertices, diagram.arcs)}
    >
      {total > maxVertices && (
        <span>
          The first {maxVertices} of {count(total)} nodes
        </span>
      )}
    </Graph>
  );
}

function Result({ result, show }: { result: QueryResponse; show?: string }) {
  const { columns, rows, totalRows, hints, stopped, overflowed, elapsedMicros } = result;
  const shown = rows.length < totalRows ? `${count(rows.length)} of ` : "";
  return (
    <>
      <div class="toolbar">
        <p role="status" class="grow">
          <strong>
            {shown}
            {stopped && "at least "}
            {plural(totalRows, "row")}
          </strong>{" "}
          <span class="muted">in {count(Math.ceil(elapsedMicros / 1000))} ms</span>
        </p>
        <Choice
          label="Show as"
          options={[
            ["", "Table"],
            ["graph", "Graph"],
          ]}
          value={show ?? ""}
          onChange={(show) => amend(urlWith({ show }))}
        />
      </div>
      {[...hints, stopped, overflowed].filter(Boolean).map((hint) => (
        <Notice tone="warn">{capitalized(hint)}</Notice>
      ))}
      {rows.length === 0 ? (
        <Empty icon="search" title="No rows">
          Nothing matches this pattern. <code>CALL db.schema()</code> lists the labels and their properties.
        </Empty>
      ) : show === "graph" ? (
        <ResultGraph result={result} />
      ) : (
        <Table
          label="Result"
          headings={columns.map((name, column) =>
            isNumber(rows[0].items[column]) ? `#${name}` : ` ${name}`,
          )}
          rows={rows.map(({ items }) => items.map((value) => <Cell value={value} />))}
        />
      )}
    </>
  );
}

export function QueryView({ params }: { params: Params }) {
  const { q, rev, at } = params;
  const cypher = useDraft(q);
  const parameters = useDraft(params.params);
  const [runs, setRuns] = useState(0);
  const [progress, setProgress] = useState<IndexProgress>();
  async function ask(signal: AbortSignal) {
    const { snapshot } = await resolve({ rev, at }, setProgress, signal);
    return call(
      "POST /query",
      { snapshot, at, cypher: q, parameters: parametersOf(params.params), maxRows, briefNodes: true },
      { signal },
    );
  }
  const load = useLoad([q, params.params, rev, at, runs], q ? ask : undefined);
  function run() {
    const url = urlWith({ q: cypher.value, params: parameters.value });
    if (url === location.hash) setRuns(runs + 1);
    else go(url);
  }

  return (
    <div class="query">
      <div class="panel">
        <form class="panel-head" onSubmit={submitting(run)}>
          <h1>Query</h1>
          <Field label="Cypher" hint="Read-only openCypher, over code and knowledge together.">
            <textarea
              class="code"
              required
              rows={9}
              spellcheck={false}
              placeholder="MATCH (f:Function) RETURN f LIMIT 10"
              onKeyDown={submitOnControlEnter}
              {...cypher}
            />
          </Field>
          <Field label="Parameters">
            <input
              class="code"
              type="text"
              spellcheck={false}
              placeholder='{"name": "main"}'
              {...parameters}
            />
          </Field>
          <div class="actions spread">
            <RevisionPicker
              label="Revision"
              value={{ rev, at }}
              onChange={({ rev, at }) => go(urlWith({ rev, at }))}
            />
            <button class="primary">Run</button>
          </div>
        </form>
        <Section title="Examples">
          <ul class="rows">
            {examples.map(([name, q, show]) => (
              <li key={name}>
                <a class="row" href={urlOf("query", { q, show, rev, at })} aria-current={q === params.q}>
                  {name}
                </a>
              </li>
            ))}
          </ul>
        </Section>
      </div>
      <div class="workspace" aria-busy={load.loading}>
        {q ? (
          <Loaded load={{ ...load, progress }}>
            {(result) => <Result result={result} show={params.show} />}
          </Loaded>
        ) : (
          <Empty icon="terminal" title="Ask the graph anything">
            Write a query and press <kbd>Ctrl</kbd> <kbd>Enter</kbd>, or start from an example.
          </Empty>
        )}
      </div>
    </div>
  );
}
