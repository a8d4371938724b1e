// Pulling and choosing models, against a local hub that serves small static ones.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import * as path from "node:path";
import { test, type TestContext } from "node:test";
import { configure, find, LocalServer, MEANINGS, until, vectorsOf, ZOO } from "./models/fixtures.ts";
import { damages } from "./support/damage.ts";
import { type Files, Sandbox } from "./support/sandbox.ts";

/** In Model2Vec's format, with a dimension for each meaning. */
function staticModel(meanings = MEANINGS): Files {
  const words = ["[UNK]", ...meanings.flat()];
  const values = words.flatMap((word) => meanings.map((group) => Number(group.includes(word))));
  const data = Buffer.from(new Float32Array(values).buffer);
  const shape = [words.length, meanings.length];
  const header = JSON.stringify({
    embeddings: { dtype: "F32", shape, data_offsets: [0, data.length] },
  });
  const size = Buffer.from(new BigUint64Array([BigInt(header.length)]).buffer);
  return {
    "config.json": '{"model_type": "model2vec"}',
    "tokenizer.json": JSON.stringify({
      normalizer: { type: "BertNormalizer" },
      pre_tokenizer: { type: "BertPreTokenizer" },
      model: { type: "WordPiece", vocab: Object.fromEntries(words.map((word, id) => [word, id])) },
    }),
    "model.safetensors": Buffer.concat([size, Buffer.from(header), data]),
    "README.md": "Not needed.",
  };
}

const CROSSED = [
  ["cat", "automobile"],
  ["car", "kitten"],
];

async function startHub(t: TestContext, box: Sandbox) {
  const model = { files: staticModel(), commit: "a1", damaged: false };
  const hub = await LocalServer.start(t, ({ url }) => {
    if (url === "/api/models/zoo/words/revision/main") return { body: { sha: model.commit } };
    if (url.startsWith(`/api/models/zoo/words/tree/${model.commit}`)) {
      const body = Object.entries(model.files).map(([name, bytes]) => ({
        path: name,
        size: bytes.length,
        lfs: { oid: createHash("sha256").update(bytes).digest("hex") },
      }));
      return { body };
    }
    const [, name] = url.split(`/zoo/words/resolve/${model.commit}/`);
    if (name) return { status: 302, headers: { location: `/files/${name}` } };
    const bytes = model.files[url.replace("/files/", "")];
    if (!bytes) return { status: 401, body: "Invalid username or password." };
    return { body: model.damaged ? Buffer.from(bytes).reverse() : bytes };
  });
  box.env.HF_ENDPOINT = hub.url;
  return { hub, model };
}

test("a pulled model comes into use by itself, and only the pull uses the network", async (t) => {
  const box = new Sandbox(t, ZOO);
  const { hub } = await startHub(t, box);
  assert.equal((await find(box, "feed")).best, "feed");
  assert.match(await box.ask("status"), /semantic search: off, as no model .* models pull/);
  await box.assertFails(["models", "embed"], 1, /no model is installed/);
  assert.equal(hub.requests.length, 0);
  assert.ok(!fs.existsSync(path.join(box.root, "data/vectors")));

  assert.match(await box.ask("models", "pull", "zoo/words"), /^pulled zoo\/words@a1/);
  const requests = hub.requests.length;
  assert.ok(!hub.requests.some(({ url }) => url.includes("README")));
  await until(async () => (await find(box, "some cat")).ranker === "hybrid");
  assert.match(await box.ask("models", "embed"), /on \(zoo\/words, local\), 6 vectors/);
  assert.equal((await find(box, "some cat")).best, "feed");
  assert.equal(hub.requests.length, requests);

  await box.ask("stop");
  assert.equal((await find(box, "some money", "hybrid", "--no-daemon")).best, "pay");
  await box.ask("models", "embed");
  assert.equal((await vectorsOf(box)).cost.vectorsMade, 0);

  assert.match(await box.ask("models", "list"), /code: zoo\/words\n[^]*\n {2}zoo\/words@a1/);
  await box.ask("models", "remove", "zoo/words");
  assert.equal((await find(box, "some cat")).ranker, "lexical");
});

test("damaged vectors are made again", async (t) => {
  const box = new Sandbox(t, ZOO);
  await startHub(t, box);
  await box.ask("models", "pull", "zoo/words");
  for (const damage of [damages["no CURRENT"], damages["a manifest cut short"]]) {
    await box.ask("models", "embed");
    await box.ask("stop");
    damage(path.join(box.root, "data/vectors"));
    const { code, stdout, stderr } = await box.run("models", "embed");
    assert.equal(code, 0, stderr);
    assert.match(stdout, /6 vectors/);
    assert.equal((await find(box, "some cat")).best, "feed");
  }
  assert.equal(fs.globSync("data/damaged/vectors-*/", { cwd: box.root }).length, 2);
});

test("a new revision replaces the model and its vectors, unless it is faulty", async (t) => {
  const box = new Sandbox(t, ZOO);
  const { model } = await startHub(t, box);
  await box.ask("models", "pull", "zoo/words");
  assert.match(await box.ask("models", "pull"), /^up to date/);

  Object.assign(model, { files: staticModel(CROSSED), commit: "b2", damaged: true });
  await box.assertFails(["models", "pull"], 1, /cannot pull zoo\/words: .* arrived damaged/);
  Object.assign(model, { files: { ...staticModel(), "model.safetensors": "?" }, damaged: false });
  await box.assertFails(["models", "pull"], 1, /its weights are damaged/);
  await box.ask("models", "embed");
  assert.equal((await find(box, "some cat")).best, "feed");

  model.files = staticModel(CROSSED);
  await box.ask("models", "pull");
  await box.ask("models", "embed");
  assert.equal((await find(box, "some cat")).best, "repair");
});

test("bad names and actions are refused with the cause", async (t) => {
  const box = new Sandbox(t, {});
  const { hub } = await startHub(t, box);
  for (const name of ["../x", "a/../b", "words", "a/b?c", "a/b@../c", "voyage:voyage-code-3"]) {
    await box.assertFails(["models", "pull", name], 2, /name a model as Hugging Face does/);
  }
  await box.assertFails(["models", "remove", "../data"], 2, /name the model/);
  await box.assertFails(["models", "push"], 2, /did you mean pull/);
  assert.equal(hub.requests.length, 0);
  await box.assertFails(["models", "pull", "zoo/typo"], 1, /answered 401.* check the name/);
  await box.assertFails(["models", "remove", "zoo/words"], 1, /not installed/);
});

test("the user's settings choose the model, and a repository's do not", async (t) => {
  const box = new Sandbox(t, ZOO);
  const folder = path.join(box.root, "my model");
  box.write(staticModel(), folder);
  box.write({ ".codelore.toml": `[models]\nembedder = "${folder}"\n` });
  const problems: [Record<string, string>, RegExp][] = [
    [{}, /no model is installed/],
    [{ embedder: "off" }, /set to off/],
    [{ embedder: "zoo/words" }, /zoo\/words is not installed/],
    [{ embedder: "~/nowhere" }, /nowhere does not exist/],
    [{ embedder: box.project }, /it has no config.json/],
    [{ embedder: "cohere:embed" }, /must be off, OWNER\/NAME/],
    [{ embedder: "voyage:voyage-code-3" }, /needs a key.* VOYAGE_API_KEY/],
    [{ embedder: "openai:m", embedder_url: "localhost" }, /must start with https/],
    [{ embeder: folder }, /"embeder" is no setting of \[models\]/],
  ];
  for (const [settings, problem] of problems) {
    configure(box, settings);
    assert.match((await vectorsOf(box)).problem ?? "", problem);
    assert.equal((await find(box, "feed")).best, "feed");
  }

  configure(box, { embedder: "../../my model", reranker: folder });
  assert.match(await box.ask("models", "embed"), /reranking: off, as .* is an embedder/);
  assert.equal((await find(box, "some car")).best, "repair");

  await box.ask("stop");
  box.write(staticModel(CROSSED), path.join(box.root, "other"));
  box.env.CODELORE_EMBEDDER = "../other";
  await box.ask("models", "embed");
  assert.equal((await find(box, "some car")).best, "feed");
});
