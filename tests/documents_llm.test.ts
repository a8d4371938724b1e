// The optional language model, played by a server that the test starts.
import assert from "node:assert/strict";
import type { ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { test, type TestContext } from "node:test";
import { configure, facts, serve, type Written } from "./documents/support.ts";
import { Sandbox } from "./support/sandbox.ts";

interface Asked {
  model: string;
  messages: { content: string }[];
  response_format?: unknown;
}

function say(response: ServerResponse, content: string): void {
  response.end(JSON.stringify({ choices: [{ message: { content } }] }));
}

async function withModel(t: TestContext, answer: (asked: Asked, response: ServerResponse) => void): Promise<Sandbox> {
  const origin = await serve(t, (request, response) => {
    if (request.url !== "/v1/chat/completions" || request.headers.authorization !== "Bearer sk-test") {
      response.writeHead(404).end();
    } else {
      void json(request).then((asked) => answer(asked as Asked, response));
    }
  });
  const box = new Sandbox(t, {});
  configure(box, `llm_url = "${origin}/v1/"\nllm_model = "small"\nllm_key = "sk-test"\nllm_timeout = 2`);
  return box;
}

test("a model's findings are added where the text bears them out", async (t) => {
  const findings = {
    entities: [
      { text: "checkout", type: "Feature" },
      { text: "ledger", type: "Concept" },
      { text: "Oracle", type: "Technology" },
      { text: 7 },
      null,
    ],
    relationships: [
      { head: "checkout", type: "depends on", tail: "ledger", fact: "Invented words." },
      { head: "ledger", type: "OWNED_BY", tail: "checkout" },
      { head: "checkout", type: "USES", tail: "Oracle" },
    ],
  };
  const box = await withModel(t, (asked, response) => {
    if (asked.response_format || asked.model !== "small") response.writeHead(400).end();
    else say(response, `<think>{hm}</think>Here:\n\`\`\`json\n${JSON.stringify(findings)}\n\`\`\``);
  });
  const written = await box.json<Written>("knowledge", "store", "We chose Redis. Without the ledger, checkout stalls.");
  assert.deepEqual(facts(written).sort(), ["checkout DEPENDS_ON ledger", "ledger RELATES_TO checkout", "use Redis CHOOSES Redis"]);
  assert.equal(written.items.find((item) => item.type === "DEPENDS_ON")?.text, "Without the ledger, checkout stalls.");
  assert.doesNotMatch(JSON.stringify(written), /Oracle|Invented/);
  assert.deepEqual(written.warnings ?? [], []);
});

test("when the model fails, the rules stand in and the answer says so", async (t) => {
  let fail: (response: ServerResponse) => void = () => {};
  let requests = 0;
  const box = await withModel(t, (_, response) => {
    requests += 1;
    fail(response);
  });
  const failures: [(response: ServerResponse) => void, RegExp, number][] = [
    [() => {}, /language model failed/, 1],
    [(response) => response.writeHead(401).end("bad key sk-test"), /401.*bad key \*\*\*/, 1],
    [(response) => response.end("<html>"), /not a chat completion/, 1],
    [(response) => say(response, "I would rather not."), /not the JSON asked for/, 2],
  ];
  for (const [i, [failure, warning, expectedRequests]] of failures.entries()) {
    [fail, requests] = [failure, 0];
    const written = await box.json<Written>("knowledge", "add", `## A\nWe chose Redis ${i}.\n## B\nMore, ${i}.`);
    assert.ok(facts(written).includes(`use Redis ${i} CHOOSES Redis ${i}`));
    assert.match(written.warnings?.join() ?? "", warning);
    assert.equal(requests, expectedRequests);
  }
});

test("the model judges doubtful pairs, and leaves those it is unsure of to the caller", async (t) => {
  let same: boolean | null = null;
  const box = await withModel(t, (_, response) => say(response, JSON.stringify({ same })));
  for (const name of ["payment gateway", "paymnt gateway"]) await box.ask("knowledge", "store", name, "--type", "Concept");
  const resolve = () => box.ask("knowledge", "resolve", "--auto-merge-threshold", "1");
  assert.match(await resolve(), /0 merged, 1 to confirm/);
  same = true;
  assert.match(await resolve(), /1 merged, 0 to confirm/);
});
