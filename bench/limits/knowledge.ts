// The limits on notes, documents and conversations.
import assert from "node:assert/strict";
import * as path from "node:path";
import { configure, pdf, type Placed, serve } from "../../tests/documents/support.ts";
import { assertRefused, edge, type Lab, nearEdge, prose, succeeded, times, type Trials } from "./lab.ts";
import { zip } from "./zip.ts";

const store = (lab: Lab, args: object) => lab.call("knowledge", { action: "store", text: "We round down", ...args });

function add(lab: Lab, name: string, content: string | Buffer, args = {}) {
  lab.box.write({ [name]: content });
  return lab.call("knowledge", { action: "add", input: name, ...args });
}

const page = (body: string) => `<html><body><p>Prices</p>${body}</body></html>`;
const paragraph = "<w:p><w:r><w:t>Prices</w:t></w:r></w:p>";

function docx(body: string, others = {}): Buffer {
  const space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
  return zip({ "word/document.xml": `<w:document xmlns:w="${space}"><w:body>${body}</w:body></w:document>`, ...others });
}

export const knowledgeTrials: Trials = {
  async "A note, or a conversation in one call"(lab, bytes) {
    await edge(bytes, /at most/, (size) => store(lab, { text: prose(size) }));
    await edge(bytes, /at most/, (size) => lab.call("knowledge", { action: "ingest_conversation", text: prose(size) }));
  },
  async "An entity's text, a fact"(lab, bytes) {
    await edge(bytes, /20000/, (size) => store(lab, { type: "Concept", text: prose(size) }));
    const ends = { text: null, headText: "Cart", headType: "Service", tailText: "Till", tailType: "Service", type: "USES" };
    await edge(bytes, /20000/, (size) => store(lab, { ...ends, fact: prose(size) }));
  },
  async "A type; a source"(lab, type, source) {
    await edge(type, /`type`/, (size) => store(lab, { type: "t".repeat(size) }));
    await edge(source, /`source`/, (size) => store(lab, { source: "s".repeat(size) }));
  },
  async "`properties`"(lab, bytes) {
    await edge(bytes, /`properties`/, (size) => store(lab, { type: "Concept", properties: { a: "x".repeat(size - 8) } }));
  },
  async "`about`, `supersedes`"(lab, items) {
    const names = (count: number) => times(count, (i) => `name_${i}`);
    await edge(items, /`about`/, (count) => store(lab, { about: names(count) }));
    assertRefused(await store(lab, { supersedes: names(items + 1) }), /`supersedes`/);
  },
  async "Items of one recall"(lab, items) {
    succeeded(await add(lab, "many.md", times(2 * items, (i) => `# Part ${i}\n\nPrices rise by ${i}.\n\n`).join("")));
    const { hits } = await lab.json<{ hits: unknown[] }>("knowledge", { action: "recall", text: "prices", limit: 2 * items });
    assert.ok(hits.length > 0 && hits.length <= items, `${hits.length} hits`);
  },
  async "A file to import"(lab, bytes) {
    lab.box.write({ "vast.json": "{}".padEnd(bytes + 1) }, lab.box.root);
    assertRefused(await lab.run(["knowledge", "import", path.join(lab.box.root, "vast.json")]), /50 MB/);
  },
  async "A document's file or download"(lab, bytes) {
    const padded = (size: number) => page("".padEnd(size - page("").length, " \n"));
    await edge(bytes, /50 MB/, (size) => add(lab, "page.html", padded(size)));
    configure(lab.box, 'allow_private_addresses = ["127.0.0.1"]');
    const origin = await serve(lab.t, (_, response) => {
      const fill = () => response.write(prose(1e6), (error) => error ?? fill());
      response.writeHead(200, { "content-type": "text/plain" });
      fill();
    });
    assertRefused(await lab.call("knowledge", { action: "add", input: `${origin}/endless` }), /50000000|50 MB/);
  },
  async "A document's text"(lab, bytes) {
    await edge(bytes, /10 MB/, (size) => add(lab, "long.txt", prose(size)));
  },
  async "A document's parts"(lab, paragraphs, chunks) {
    await edge(paragraphs, /paragraphs/, (count) => add(lab, "short.txt", "no.\n\n".repeat(count)));
    await nearEdge(chunks, /chunks/, (count) => add(lab, "headed.md", times(count, (i) => `# ${i}\n\nno.\n\n`).join("")));
  },
  async "`maxTokens`"(lab, tokens) {
    await edge(tokens, /maxTokens/, (maxTokens) => add(lab, "long.txt", prose(1e6), { maxTokens }));
  },
  async "Front matter"(lab, bytes) {
    await nearEdge(bytes, /front matter/, (size) => add(lab, "a.md", `---\ntitle: ${"x".repeat(size)}\n---\nPrices\n`));
  },
  async CSV(lab, rows, columns) {
    const table = (height: number, width: number) => times(height, (row) => times(width, (i) => `c${row + i}`).join()).join("\n");
    await edge(rows, /rows/, (count) => add(lab, "tall.csv", table(count, 2)));
    await edge(columns, /columns/, (count) => add(lab, "wide.csv", table(3, count)));
  },
  async HTML(lab, tags, levels) {
    await nearEdge(tags, /tags and attributes/, (count) => add(lab, "tags.html", page("<br>".repeat(count))));
    await nearEdge(levels, /nest|deep/, (count) => add(lab, "deep.html", page(`${"<div>".repeat(count)}Till${"</div>".repeat(count)}`)));
  },
  async DOCX(lab, unpacked, xml, files, levels) {
    const attempt = (refusal: RegExp, limit: number, make: (size: number) => Buffer) =>
      nearEdge(limit, refusal, (size) => add(lab, "a.docx", make(size)));
    await attempt(/250 MB/, unpacked, (size) => docx(paragraph, { "word/media/zeros": Buffer.alloc(size) }));
    await attempt(/50 MB/, xml, (size) => docx(paragraph + "<w:p/>".padEnd(1000).repeat(size / 1000)));
    await attempt(/packed files/, files, (count) => docx(paragraph, Object.fromEntries(times(count, (i) => [`f${i}`, ""]))));
    await attempt(/nest|deep/, levels, (count) => docx(paragraph + "<w:sdt>".repeat(count) + "</w:sdt>".repeat(count)));
  },
  async PDF(lab, pages) {
    await edge(pages, /pages/, (count) => add(lab, "a.pdf", pdf(times(count, (i): Placed[] => [[50, 400, `Price ${i.toString(36)} is low.`]]))));
  },
  "`pdftotext`": ["tests/documents.test.ts", "a pdftotext that is missing, crashes or never stops gives a message"],
  async "A URL"(lab, redirects) {
    configure(lab.box, 'allow_private_addresses = ["127.0.0.1"]');
    const origin = await serve(lab.t, ({ url = "" }, response) => {
      const left = Number(url.slice(1));
      if (left > 0) response.writeHead(302, { location: `/${left - 1}` }).end();
      if (left === 0) response.writeHead(200, { "content-type": "text/plain" }).end("Prices are rounded down.");
    });
    const fetch = (place: number | string) => lab.call("knowledge", { action: "add", input: `${origin}/${place}` });
    await edge(redirects, /redirects/, fetch);
    assertRefused(await fetch("silent"), /time/);
  },
  async "A conversation"(lab, lines, turns) {
    const chat = (count: number) => times(count, (i) => `${i % 2 ? "Ada" : "Bob"}: yes ${i}\n`).join("");
    const ingest = (text: string) => lab.call("knowledge", { action: "ingest_conversation", text });
    await nearEdge(lines, /lines/, (count) => ingest(chat(2) + "\n".repeat(count) + chat(2)));
    await edge(turns, /turns/, (count) => ingest(chat(count)));
  },
  "A text for a model provider": ["tests/models_providers.test.ts", "Voyage gets documents and queries within its limits, and each text once"],
};
