// The dashboard of a team server, in Chromium: signing in, repositories and rights.
import assert from "node:assert/strict";
import { test } from "node:test";
import { prices, store } from "./dashboard/project.ts";
import { Screen } from "./dashboard/screen.ts";
import { launchBrowser } from "./support/browser.ts";
import { shop } from "./support/projects.ts";
import { TeamServer } from "./support/server.ts";

test("a team server's dashboard", async (t) => {
  const server = await TeamServer.start();
  const browser = await launchBrowser();
  const screen = await Screen.open(t, browser, server.url);
  t.after(() => Promise.all([browser.close(), server.stop()]));
  const { page } = screen;

  async function post<T>(route: string, body: object): Promise<T> {
    const headers = { "content-type": "application/json" };
    const response = await server.fetch(`/api/v1${route}`, {
      method: "POST",
      headers,
      body: JSON.stringify(body),
    });
    assert.equal(response.status, 200, await response.clone().text());
    return (await response.json()) as T;
  }
  async function signIn(token: string): Promise<void> {
    await page.getByLabel("Access token").fill(token);
    await screen.button("Sign in").click();
  }
  const picker = page.getByRole("combobox", { name: "Repository" });
  const origin = server.origin.create("store", store);

  await t.test("refuses a wrong token, and takes the right one", async () => {
    await screen.visit("/explore");
    await signIn("not-the-token");
    await screen.sees(/token/i, page.getByRole("alert"));
    await signIn(server.adminToken);
    await screen.sees("No repositories yet");
  });

  await t.test("an administrator adds a repository and sees its job run", async () => {
    await page.getByRole("main").getByRole("link", { name: "Operations" }).click();
    await screen.button("Add a repository").click();
    await page.getByLabel("Git URL").fill("not a url");
    await screen.button("Add repository").click();
    await page.getByRole("dialog").getByRole("alert").waitFor();
    origin.behaviour = "hang";
    await page.getByLabel("Git URL").fill(origin.url);
    await screen.button("Add repository").click();
    await screen.sees("Fetching", screen.region("Repositories"));
    origin.behaviour = "serve";
    await screen.sees("Ready", screen.region("Repositories"));
    await screen.sees("logo.png", screen.region("Skipped files"));
  });

  await t.test("Changes says that a first commit has nothing before it", async () => {
    await screen.link("Changes").click();
    await screen.sees("No earlier commit");
    assert.deepEqual(await page.getByRole("alert").allTextContents(), []);
    await screen.link("Operations").click();
  });

  await t.test("a fetched push shows under Changes", async () => {
    const commit = origin.commit({ "store/billing/prices.py": `${prices}\n\ndef tax():\n    return 20\n` });
    await screen.button("Fetch store now").click();
    await screen.sees(commit.slice(0, 7), screen.region("Index of store"));
    await screen.link("Changes").click();
    await screen.vertex("Added tax").waitFor();
  });

  await t.test("the picker changes the repository", async () => {
    await server.addRepository("shop", shop);
    await screen.link("Explorer").click();
    await page.reload();
    await screen.vertex("Folder store/billing").waitFor();
    await picker.selectOption("shop");
    await screen.vertex("File shop/cart.py").waitFor();
    assert.equal(screen.fragment, "/explore?repo=shop");
  });

  await t.test("a reader sees only their repository, and no control that writes", async () => {
    const grants = [{ repositories: "store", access: "read" }];
    const { token, secret } = await post<{ token: { id: string }; secret: string }>("/tokens", {
      principal: "reader",
      grants,
    });
    await screen.button(/^Sign out/).click();
    await signIn(secret);
    await page.getByRole("alert").waitFor();
    assert.equal(await page.locator(".vertex").count(), 0);

    const writes = screen.button(/^(Add a|Mark|Reindex|Rebuild|Fetch|Remove|Retract|Replace)/);
    await post("/knowledge?repo=store", {
      statements: [{ text: "Carts are never shared." }],
      options: { about: ["Cart.total"] },
    });
    for (const [fragment, text] of [
      ["/explore?symbol=Cart.total&repo=store", "Carts are never shared"],
      ["/knowledge?repo=store", "1 note"],
      ["/changes?repo=store", "tests/test_cart.py"],
      ["/context?repo=store&task=discount", "apply_discount"],
      ["/query?repo=store&q=MATCH (c:Class) RETURN c", "3 rows"],
      ["/operations?repo=store", "logo.png"],
    ]) {
      await screen.visit(fragment);
      await screen.sees(text, page.getByRole("main"));
      assert.deepEqual(
        [await writes.count(), await page.getByRole("alert").allTextContents()],
        [0, []],
        fragment,
      );
    }
    assert.deepEqual(await picker.locator("option").allTextContents(), ["store"]);

    await post("/tokens/revoke", { id: token.id });
    await screen.sees("expired or was revoked");
  });

  await t.test("signing in again returns to the view, where a repository can be removed", async () => {
    await signIn(server.adminToken);
    await screen.button("Remove store").click();
    await screen.button("Remove").click();
    await screen.region("Index of shop").waitFor();
    assert.deepEqual(await picker.locator("option").allTextContents(), ["shop"]);
  });
});
