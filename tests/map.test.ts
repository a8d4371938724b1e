// The maps that the dashboard draws, through the REST API, and the types that it reads them with.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";
import { generateSchema, type OpenApi, schemaFile } from "../clients/dashboard/generate_schema.ts";
import type {
  GetMapResponse,
  GetNeighbourhoodResponse,
  MapItem,
} from "../clients/dashboard/src/api/schema.ts";
import { store } from "./dashboard/project.ts";
import { startUi } from "./dashboard/screen.ts";
import { Sandbox } from "./support/sandbox.ts";

type Drawn = Pick<GetMapResponse, "items" | "links">;

const nameOf = ({ node, path }: MapItem) => (node && node.kind !== "File" ? node.qualifiedName : path);
const namesOf = (items: MapItem[], outside = false) =>
  items
    .filter((item) => item.outside === outside)
    .map(nameOf)
    .sort();
const linksOf = ({ items, links }: Drawn) =>
  links
    .map(
      ({ from, to, resolved, possible }) =>
        `${nameOf(items[from])} > ${nameOf(items[to])} ${resolved}+${possible}`,
    )
    .sort();

test("maps", async (t) => {
  const box = new Sandbox(t, store);
  box.commit("First");
  const { origin, token } = await startUi(box);
  const request = (route: string, body?: object) =>
    fetch(`${origin}/api/v1${route}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
  async function ask<T>(route: string, body?: object): Promise<T> {
    const response = await request(route, body);
    assert.equal(response.status, 200, await response.clone().text());
    return (await response.json()) as T;
  }
  const map = (query = "") => ask<GetMapResponse>(`/map?${query}`);
  const around = (body: object) => ask<GetNeighbourhoodResponse>("/map/neighbourhood", body);

  await t.test("the root opens the folder that has the source, and lists what has no code", async () => {
    const root = await map();
    assert.deepEqual(namesOf(root.items), [
      "store/billing",
      "store/odd",
      "store/orders",
      "store/web/api/v1/handlers.py",
      "tests",
    ]);
    // Below the root it takes a larger share. A chain of single folders is one part.
    assert.equal(namesOf((await map("path=store")).items).at(-1), "store/web/api/v1");
    assert.deepEqual(namesOf(root.others), ["README.md", "docs"]);
    assert.deepEqual([root.totalParts, root.focus?.files, root.focus?.parsedFiles], [7, 8, 6]);
    assert.deepEqual(root.items.filter(({ isTest }) => isTest).map(nameOf), ["tests"]);
  });

  await t.test("a link counts the edges that pass the filter", async () => {
    const calls = "filter.edgeKinds=CALLS";
    assert.deepEqual(linksOf(await map(calls)), [
      "store/orders > store/billing 3+1",
      "store/web/api/v1/handlers.py > store/orders 25+0",
      "tests > store/orders 1+0",
    ]);
    assert.deepEqual(linksOf(await map(`${calls}&filter.certainty=possible`)), [
      "store/orders > store/billing 0+1",
    ]);
    assert.deepEqual(linksOf(await map("filter.edgeKinds=IMPORTS&filter.withoutTests=true")), [
      "store/orders > store/billing 2+0",
      "store/web/api/v1/handlers.py > store/orders 1+0",
    ]);
  });

  await t.test("a folder, a file and a class show their parts, and what those are linked to", async () => {
    const folder = await map("path=store/billing/");
    assert.deepEqual(namesOf(folder.items), ["store/billing/methods.py", "store/billing/prices.py"]);
    assert.deepEqual(namesOf(folder.items, true), ["store/orders"]);

    const file = await map("path=store/billing/methods.py&filter.edgeKinds=EXTENDS&filter.edgeKinds=CALLS");
    assert.deepEqual(namesOf(file.items), ["Card", "Method"]);
    assert.ok(linksOf(file).includes("Card > Method 1+0"));
    assert.ok(linksOf(file).includes("store/orders/cart.py > Card 0+1"));

    const cart = (await map("path=store/orders/cart.py")).items.find((item) => nameOf(item) === "Cart")!;
    const members = await map(`node=${cart.node!.id}`);
    assert.deepEqual(namesOf(members.items), ["Cart.pay", "Cart.total"]);
    assert.ok(linksOf(members).includes("Cart.pay > Cart.total 1+0"));
    assert.ok(linksOf(members).includes("checkout > Cart.total 1+0"));
    assert.deepEqual(
      namesOf((await map("path=store/billing/methods.py&filter.nodeKinds=Variable")).items),
      [],
    );
  });

  await t.test("parts past the limit are listed and not drawn", async () => {
    const { items, others, totalParts } = await map("path=store/web/api/v1/handlers.py&limit=4");
    assert.deepEqual([namesOf(items).length, others.length, totalParts], [4, 21, 25]);
  });

  await t.test("a neighbourhood grows by ten, with tests last", async () => {
    const filter = { edgeKinds: ["CALLS"] };
    const first = await around({ symbol: "checkout", filter });
    const callers = ({ items }: Drawn) => items.filter(({ step }) => step === -1).map(nameOf);
    assert.deepEqual([callers(first).length, first.items[0].moreIncoming], [10, 16]);
    const more = { node: first.items[0].node!.id, incoming: true };
    const total = first.items.find((item) => nameOf(item) === "Cart.total")!.node!.id;
    const grown = await around({ node: more.node, filter, expansions: [more, more, { node: total }] });
    assert.deepEqual(
      [callers(grown).length, callers(grown).at(-1), grown.items[0].moreIncoming],
      [26, "test_checkout", 0],
    );
    assert.deepEqual(namesOf(grown.items.filter(({ step }) => step === 2)), [
      "apply_discount",
      "round_price",
    ]);
  });

  await t.test("namesakes are listed, and what is absent is named", async () => {
    const { symbol, items } = await around({ symbol: "charge" });
    assert.deepEqual([symbol?.total, items], [2, []]);
    for (const [route, body, message] of [
      ["/map?path=stor", undefined, /no file or folder .*stor/],
      ["/map?path=logo.png", undefined, /logo\.png/],
      ["/map?node=0000000000000001", undefined, /no symbol with that id/],
      [
        "/map/neighbourhood",
        { symbol: "checkout", expansions: Array(101).fill({}) },
        /at most 100 expansions/,
      ],
    ] as const) {
      const response = await request(route, body);
      assert.ok(response.status >= 400 && response.status < 500, route);
      assert.match(await response.text(), message);
    }
  });

  await t.test("a map sees the last save, and an undone edit gives the same map", async () => {
    const before = await map();
    box.write({ "store/odd/extra.py": "from store.billing.prices import round_price\n\nround_price(1)\n" });
    assert.ok(linksOf(await map("filter.edgeKinds=CALLS")).includes("store/odd > store/billing 1+0"));
    fs.rmSync(`${box.project}/store/odd/extra.py`);
    assert.deepEqual(await map(), before);
  });

  await t.test("the API still has all that the dashboard's types say", async () => {
    // The API may gain fields and values before the dashboard knows of them.
    const factsOf = (text: string) =>
      text
        .split("\n\n")
        .flatMap((type) =>
          type.split("\n").map((line) => `${type.split("\n")[0]} ${line.replace(/;$/, "")}`),
        );
    const served = new Set(factsOf(generateSchema(await ask<OpenApi>("/openapi.json"))));
    const stale = factsOf(fs.readFileSync(schemaFile, "utf8")).filter((fact) => !served.has(fact));
    assert.deepEqual(stale, [], "Run clients/dashboard/generate_schema.ts.");
  });
});
