// The dashboard of `codelore ui`, in Chromium.
import assert from "node:assert/strict";
import { test } from "node:test";
import { markup, prices, store } from "./dashboard/project.ts";
import { Screen, startUi } from "./dashboard/screen.ts";
import { launchBrowser } from "./support/browser.ts";
import { Sandbox } from "./support/sandbox.ts";

test("the local dashboard", async (t) => {
  const box = new Sandbox(t, store);
  box.commit("First", "2025-01-10T12:00:00Z");
  const browser = await launchBrowser();
  const site = await startUi(box);
  const screen = await Screen.open(t, browser, site.origin, { colorScheme: "dark" });
  t.after(() => browser.close());
  const { page, panel } = screen;

  await t.test("opens on a map of folders, and takes the token out of the address", async () => {
    await screen.visit(`token=${site.token}`);
    await screen.vertex("Folder store/billing").waitFor();
    assert.equal(screen.fragment, "/explore");
    await screen.assertLabelsAreLegible();
  });

  await t.test("follows the system's theme until one is chosen, and keeps that", async () => {
    const theme = () => page.locator("html").getAttribute("data-theme");
    assert.equal(await theme(), "dark");
    await screen.button("Light theme").click();
    await page.reload();
    await screen.vertex("Folder store/billing").waitFor();
    assert.equal(await theme(), "light");
  });

  await t.test("drills down to a symbol, with its source and tests, and Back returns", async () => {
    await screen.vertex("Folder store/billing").dblclick();
    await screen.vertex("File prices.py").dblclick();
    await screen.vertex("Function apply_discount").click();
    await screen.sees("test_checkout", screen.region("Tests"));
    await screen.sees("Lowers a price", panel);
    assert.deepEqual(await panel.locator(".t-keyword").allTextContents(), ["def", "return"]);
    await page.goBack();
    await screen.vertex("File methods.py").waitFor();
  });

  await t.test("keeps many long labels apart", async () => {
    await screen.visit("/explore?path=store/web/api/v1/handlers.py");
    await screen.vertex("Function handle_order_number_24").waitFor();
    await screen.assertLabelsAreLegible();
  });

  await t.test("searches, walks the graph and goes up by keyboard alone", async () => {
    await page.keyboard.press("/");
    await screen.pick("Search code", "round_price");
    await screen.vertex("Function Cart.total").waitFor();
    await screen.vertex("Function round_price").focus();
    await page.keyboard.press("Space");
    await page.keyboard.press("ArrowLeft");
    await screen.sees("Cart.total", panel.getByRole("heading"));
    await page.keyboard.press("Enter");
    await screen.vertex("Function apply_discount").waitFor();
    await page.keyboard.press("Backspace");
    await screen.vertex("Class Cart").waitFor();
    assert.match(screen.fragment, /^\/explore\?path=store\/orders\/cart\.py/);
  });

  await t.test("expands callers, filters by certainty, and restores both from the address", async () => {
    await screen.visit("/explore?symbol=Cart.pay");
    await screen.vertex("Function Card.charge").waitFor();
    await screen.vertex("Function Cart.total").click();
    await screen.button("Expand callers").click();
    await screen.vertex("Function checkout").waitFor();
    await screen.button("Filter").click();
    await page.getByLabel("Possible", { exact: true }).uncheck();
    await screen.vertex("Function Card.charge").waitFor({ state: "detached" });
    await page.reload();
    await screen.vertex("Function checkout").waitFor();
    assert.equal(await screen.vertex("Function Card.charge").count(), 0);
  });

  await t.test("finds a path, and says when there is none", async () => {
    await screen.button("Find a path").click();
    await screen.pick("Path from", "test_checkout");
    await screen.pick("Path from test_checkout to", "apply_discount");
    await screen.sees("3 steps", page.locator(".legend"));
    assert.deepEqual(await page.locator(".vertex .label").allTextContents(), [
      "test_checkout",
      "checkout",
      "Cart.total",
      "apply_discount",
    ]);
    await screen.visit("/explore?symbol=odd&target=checkout");
    await screen.sees("No path was found");
  });

  await t.test("offers namesakes and near names, and a way back from what is absent", async () => {
    await screen.visit("/explore?symbol=charge");
    await screen.link(/^Card\.charge/).click();
    await screen.sees("amount + 1", panel);
    await screen.visit("/explore?symbol=chekout");
    await screen.link(/^checkout/).waitFor();
    await screen.visit("/explore?path=nowhere");
    await screen.sees('no file or folder "nowhere"', page.getByRole("alert"));
    await screen.link("Go to the map").click();
    await screen.vertex("Folder tests").waitFor();
  });

  await t.test("shows names, source and notes as text", async () => {
    await screen.visit("/explore?symbol=odd");
    await screen.sees(markup, screen.region("Source"));
    await screen.button("Add a note").click();
    await page.getByLabel("Note", { exact: true }).fill(`Beware ${markup}`);
    await screen.button("Add note").click();
    await screen.sees(`Beware ${markup}`, screen.region("Knowledge"));
    await screen.sees(`${markup}.py`, page.getByRole("navigation", { name: "Place" }));
    assert.equal(await page.locator("main img").count(), 0);
  });

  await t.test("adds, replaces and finds knowledge on both time axes", async () => {
    await screen.link("Knowledge").click();
    await screen.button("Add a note").click();
    await page.getByLabel("Note", { exact: true }).fill("Discounts stop at half the price.");
    await page.getByLabel("About").fill("apply_discount");
    await page.getByLabel("True since").fill("2025-02-01T00:00");
    await screen.button("Add note").click();
    await page
      .getByRole("article")
      .filter({ hasText: "half the price" })
      .getByRole("button", { name: "Replace" })
      .click();
    await page.getByLabel("Note", { exact: true }).fill("Discounts stop at a third of the price.");
    await page.getByRole("dialog").getByRole("button", { name: "Replace" }).click();
    await screen.sees("a third of the price", page.getByRole("article"));
    assert.equal(await page.getByText("half the price").count(), 0);

    await page.getByLabel("True at").fill("2025-03-01T00:00");
    await screen.sees("half the price", page.getByRole("article"));
    await page.getByLabel("As known at").fill("2025-03-01T00:00");
    await screen.sees("Nothing matches");
    await screen.visit("/knowledge?show=timeline");
    await screen.sees(
      /half the price.*Superseded.*Replaced by “Discounts stop at a third/,
      page.locator(".timeline-row"),
    );

    await screen.visit("/knowledge");
    await screen.button("Add a document").click();
    const buffer = Buffer.from("# Refunds\n\nRefunds take five working days.\n");
    await page
      .getByLabel("File", { exact: true })
      .setInputFiles({ name: "refunds.md", mimeType: "text/markdown", buffer });
    await screen.button("Add document").click();
    await screen.sees("The document was added");
    await page.getByRole("searchbox").fill("how long do refunds take");
    await page.keyboard.press("Enter");
    await page.getByText("a third of the price").waitFor({ state: "detached" });
    await screen.sees("five working days", page.getByRole("article"));
  });

  await t.test("follows an agent's run from a mark, with its tests and the notes it outdates", async () => {
    await screen.link("Changes").click();
    await screen.sees("Nothing has changed");
    await screen.button("Mark this state").click();
    await screen.button("Mark").click();
    await screen.button("From: before-agent").waitFor();
    box.write({
      "store/billing/prices.py": prices
        .replace("100 - percent", "100 - min(percent, 33)")
        .replace(/def round_price[^]*/, "def tax():\n    return 20\n"),
    });
    await screen.vertex("Added tax").waitFor();
    await screen.vertex("Removed round_price").waitFor();
    await screen.sees("tests/test_cart.py", screen.region("Affected tests"));
    await screen.sees("Cart.total still calls round_price", panel);
    await screen.vertex("Changed apply_discount").click();
    await screen.sees("min(percent, 33)", panel.locator(".line.added"));

    await screen.visit("/knowledge?show=stale");
    await screen.sees(/a third of the price.*apply_discount\s*changed since/, page.getByRole("article"));
    assert.equal(await page.getByRole("article").count(), 1);
  });

  await t.test("compares with a date, and names a revision that does not exist", async () => {
    await screen.visit("/changes");
    await screen.button("From: HEAD").click();
    await page.getByLabel("Or as it stood at").fill("2025-06-01T00:00");
    await screen.button("Use this date").click();
    await screen.sees(/^1 Jun 2025, 00:00.*[0-9a-f]{7}/, screen.button(/^From/));
    await screen.vertex("Added tax").waitFor();
    await screen.button(/^From/).click();
    await screen.pick("From", "no-such-branch");
    await screen.sees("no-such-branch", page.getByRole("alert"));
  });

  await t.test("previews exactly what an agent gets", async () => {
    await screen.link("Context").click();
    await page.getByLabel("Task").fill("how is a discount applied");
    await page.keyboard.press("Control+Enter");
    await screen.sees(/\d+ tokens of 2,000/, screen.region("Answer"));
    const agents = await box.ask("call", "explore", JSON.stringify({ task: "how is a discount applied" }));
    assert.equal((await page.locator("pre").textContent())!.trim(), agents.trim());
  });

  await t.test("answers Cypher as a table and as a graph, and runs each example", async () => {
    await screen.link("Query").click();
    await page
      .getByLabel("Cypher")
      .fill("MATCH (a)-[r:CALLS]->(b {name: $name}) RETURN a, r, b, r.line AS line");
    await page.getByLabel("Parameters").fill('{"name": "apply_discount"}');
    await screen.button("Run").click();
    await screen.sees(/Cart\.total.*CALLS.*apply_discount.*7$/, page.getByRole("row"));
    await screen.button("Graph").click();
    await screen.vertex("Function Cart.total").waitFor();
    for (const example of await screen.region("Examples").getByRole("link").all()) {
      const [response] = await Promise.all([page.waitForResponse(/api\/v1\/query/), example.click()]);
      assert.deepEqual([response.status(), (await response.json()).hints], [200, []]);
    }
    await screen.visit("/query?q=MATCH (a RETURN a");
    await screen.sees("Line 1, column 10", page.getByRole("alert"));
  });

  await t.test("shows the index, the services and usage, and reindexes", async () => {
    await screen.link("Operations").click();
    await screen.sees("logo.png", screen.region("Skipped files"));
    await screen.sees(/Resolved.*\d+\.\d%/, screen.region("Call resolution"));
    await screen.sees(/graph\s*Healthy/, page.getByRole("list", { name: "Services" }));
    await screen.sees(/Tokens saved.*explore/, screen.region("Usage"));
    await screen.button("Rebuild in full").click();
    await screen.sees("The index was rebuilt");
  });

  await t.test("says so when the server has gone", async () => {
    await site.stop();
    await screen.link("Explorer").click();
    await screen.sees("Cannot reach Codelore", page.getByRole("alert"));
  });
});
