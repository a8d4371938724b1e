// This build against the interfaces of the last release, and proof that each kind of break is caught.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { test } from "node:test";
import {
  breaksSince,
  type Described,
  describedBreaks,
  freezeInterfaces,
  readInterfaces,
  readReleased,
  releasedFolder,
} from "./compatibility/interfaces.ts";
import { compileProtos, protoBreaks } from "./compatibility/protos.ts";

const present = await readInterfaces();

test("this build keeps every promise of the last release", () => {
  assert.deepEqual(breaksSince(releasedFolder, present), [], "docs/compatibility.md lists the changes that are permitted");
});

test("a break in a .proto file is caught, and an addition is not", () => {
  const text = `syntax = "proto3";
    package shop;
    service Shop { rpc Buy(Order) returns (Order); rpc Watch(Order) returns (stream Order); rpc Ask(Order) returns (Order); rpc Pay(Order) returns (Order); }
    message Order {
      string dropped = 1; string renamed = 2; string path = 3 [json_name = "filePath"]; uint32 count = 4;
      string single = 5; optional int64 at = 6; string moved = 7; string loose = 8;
    }
    message Receipt {}
    enum State { STATE_UNSPECIFIED = 0; STATE_OPEN = 1; STATE_PAID = 2; }`;
  const image = compileProtos({ "shop.proto": text, "stored.proto": 'syntax = "proto3"; package stored;' });
  const edits: [string, string, RegExp][] = [
    ["string dropped = 1;", "reserved 1;", /"dropped".* deleted/],
    ["renamed = 2", "other = 2", /changed name from "renamed"/],
    [' [json_name = "filePath"]', "", /"json_name" from "filePath"/],
    ["uint32 count", "uint64 count", /"count".* changed type/],
    ["string single", "repeated string single", /"single".* changed cardinality/],
    ["optional int64 at", "int64 at", /"at".* changed cardinality/],
    ["moved = 7", "moved = 17", /"moved".* deleted/],
    ["string loose = 8;", "oneof choice { string loose = 8; }", /"loose".* oneof/],
    ["message Receipt {}", "message Bill {}", /"Receipt" was deleted/],
    ["STATE_OPEN", "STATE_NEW", /from "STATE_OPEN"/],
    ["STATE_PAID = 2;", "", /value "2" .* deleted/],
    ["rpc Buy(Order) returns (Order);", "", /"Buy".* deleted/],
    ["stream Order", "Order", /"Watch".* streaming/],
    ["Pay(Order)", "Pay(Bill)", /"Pay".* request type/],
  ];
  const broken = protoBreaks(image, { "shop.proto": edits.reduce((all, [from, to]) => all.replace(from, to), text) }).join("\n");
  for (const [, , report] of edits) assert.match(broken, report);
  assert.match(broken, /"stored.proto" was deleted/);

  const grown = text
    .replace("service Shop {", "$& rpc Return(Refund) returns (Order);")
    .replace("message Receipt {}", "// A comment.\nmessage Receipt { string id = 1; } message Refund {}")
    .replace("STATE_PAID = 2;", "$& STATE_LOST = 3;");
  const files = { "shop.proto": grown, "stored.proto": 'syntax = "proto3"; package stored;', "new.proto": 'syntax = "proto3";' };
  assert.deepEqual(protoBreaks(image, files), []);
});

const schema = (all: Described, name: string) => all.openapi.components.schemas[name];
const route = (all: Described, address: string, method = "get") => all.openapi.paths[address][method];
const parameter = (all: Described, address: string, name: string) => route(all, address).parameters!.find((each) => each.name === name)!;
const input = (all: Described, tool: string) => all.tools.default[tool].inputSchema;
const without = <T>(list: T[] | undefined, item: T) => list!.splice(list!.indexOf(item), 1);

const released = readReleased(releasedFolder);

function breaksOf(change: (all: Described) => unknown): string[] {
  const changed = readReleased(releasedFolder);
  change(changed);
  return describedBreaks(released, changed);
}

test("a break in a tool, a route, a public RPC or a command is caught", () => {
  const cases: [(all: Described) => unknown, RegExp][] = [
    [(all) => delete all.tools.search_code, /^the tool search_code is gone from the set search_code$/],
    [(all) => delete all.tools.codelens.codelens_node, /^the tool codelens_node is gone/],
    [(all) => delete input(all, "explore").properties!.depth, /^explore.depth is gone$/],
    [(all) => (input(all, "explore").properties!.depth.type = "string"), /^explore.depth: type was "integer"/],
    [(all) => (input(all, "knowledge").properties!.confidence.type = "integer"), /^knowledge.confidence: type/],
    [(all) => (input(all, "impact").properties!.files.items!.type = "object"), /^impact.files\[\]: type/],
    [(all) => input(all, "explore").required!.push("mode"), /^explore.mode is now required$/],
    [(all) => without(input(all, "explore").properties!.mode.enum, "deep"), /^explore.mode has lost the value deep$/],
    [(all) => (input(all, "explore").properties!.scope.enum = ["src"]), /^explore.scope: enum was undefined/],
    [(all) => (input(all, "explore").properties!.depth.maximum = 3), /^explore.depth: maximum/],
    [(all) => (input(all, "explore").additionalProperties = false), /^explore no longer takes other members$/],
    [(all) => (all.tools.default.query.annotations.readOnlyHint = false), /^query: readOnlyHint is no longer true$/],

    [(all) => delete all.openapi.paths["/knowledge"].post, /^POST \/knowledge is gone$/],
    [(all) => (all.openapi.servers = [{ url: "/api/v2" }]), /address has changed/],
    [(all) => (route(all, "/me").operationId = "whoAmI"), /^GET \/me is no longer named getMe$/],
    [(all) => (route(all, "/me").security = [{ cookie: [] }]), /^GET \/me takes other credentials$/],
    [(all) => (parameter(all, "/search", "query").name = "q"), /^GET \/search parameters.query is gone$/],
    [(all) => (parameter(all, "/search", "query").in = "header"), /^GET \/search parameters.query is gone$/],
    [(all) => (parameter(all, "/search", "scope").required = true), /parameters.scope is now required$/],
    [(all) => (parameter(all, "/search", "window.limit").schema!.minimum = 1), /window.limit: minimum was 0/],
    [(all) => (route(all, "/explore", "post").requestBody!.required = true), /now requires a body$/],
    [(all) => delete route(all, "/explore", "post").requestBody, /^POST \/explore body as application\/json is gone$/],
    [(all) => delete route(all, "/search").responses[200].headers!["Codelore-Snapshot"], /lost the header Codelore-Snapshot$/],
    [(all) => delete schema(all, "StatementInput").properties!.text, /^StatementInput.text is gone$/],
    [(all) => (schema(all, "Time").type = "integer"), /^Time: type/],
    [(all) => (schema(all, "AddDocumentRequest").properties!.content.contentEncoding = "base16"), /content: contentEncoding/],
    [(all) => delete schema(all, "NodeDetails").properties!.signature, /^NodeDetails.signature is gone$/],
    [(all) => without(schema(all, "Node").required, "name"), /^Node.name may now be missing$/],
    [(all) => (schema(all, "Node").properties!.startLine.type = "number"), /^Node.startLine: type/],
    [(all) => delete schema(all, "Node").properties!.id.pattern, /^Node.id: pattern/],
    [(all) => (schema(all, "Node").properties!.details.$ref = "#/components/schemas/Details"), /^Node.details: \$ref/],
    [(all) => without(schema(all, "NodeKind").enum, "Class"), /^NodeKind has lost the value Class$/],
    [(all) => delete schema(all, "Failure").properties!.error.properties!.code, /^Failure.error.code is gone$/],

    [(all) => without(all.rpcs, "CiService.AffectedTests"), /^CiService.AffectedTests is no longer public$/],

    [(all) => delete all.commands["token create"], /^the command token create is gone$/],
    [(all) => delete all.commands.codelore.options["--known-at"], /^codelore --known-at is gone$/],
    [(all) => delete all.commands.serve.options["--tls-cert"], /^serve --tls-cert is gone$/],
    [(all) => (all.commands.index.options["--full"].takes = "a value"), /^index --full took nothing, and now takes a value$/],
    [(all) => (all.commands.impact.options["--files"].takes = "a value"), /^impact --files took a list/],
    [(all) => without(all.commands.affected.options["--format"].choices, "pytest"), /^affected --format no longer takes pytest$/],
    [(all) => (all.commands.export.options["--at"] = { takes: "nothing" }), /^export --at hides/],
    [(all) => all.commands.diff.arguments.pop(), /^argument 2 of diff is gone$/],
    [(all) => (all.commands.diff.arguments[0].required = true), /^argument 1 of diff is now required$/],
    [(all) => all.commands.export.arguments.push({ required: true }), /^argument 1 of export is now required$/],
    [(all) => without(all.commands.setup.arguments[0].choices, "cursor"), /^argument 1 of setup no longer takes cursor$/],
  ];
  for (const [change, report] of cases) {
    const breaks = breaksOf(change);
    assert.equal(breaks.length, 1, `${change} gives: ${breaks.join("; ")}`);
    assert.match(breaks[0], report);
  }
});

test("additions and new wording pass", () => {
  const breaks = breaksOf((all) => {
    all.tools.small = { explore: all.tools.default.explore };
    input(all, "explore").properties!.language = { type: "string" };
    input(all, "explore").properties!.mode.enum!.push("wide");
    input(all, "explore").properties!.task.description = "What to do";
    input(all, "explore").properties!.depth.type = "number";
    delete input(all, "explore").required;
    all.tools.default.codebase.annotations.readOnlyHint = true;

    all.openapi.paths["/me"].post = route(all, "/me");
    route(all, "/search").parameters!.push({ name: "language", in: "query", schema: { type: "string" } });
    parameter(all, "/search", "window.limit").schema!.minimum = -1;
    schema(all, "Node").properties!.owner = { type: "string" };
    schema(all, "Node").required!.push("owner", "details");
    schema(all, "NodeKind").enum!.push("Macro");
    all.rpcs.push("GraphService.FindOwners");

    all.commands.owners = { arguments: [{ required: true }], options: {} };
    all.commands.export.arguments.push({ required: false });
    all.commands.affected.options["--format"].choices!.push("mix");
    all.commands.codelore.options["--full"] = all.commands.index.options["--full"];
    delete all.commands.index.options["--full"];
  });
  assert.deepEqual(breaks, []);
});

test("freezing records additions, and refuses a break without writing", (t) => {
  const folder = fs.mkdtempSync(path.join(tmpdir(), "codelore-release-"));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  fs.cpSync(releasedFolder, folder, { recursive: true });
  const contents = () => fs.readdirSync(folder).map((file) => fs.readFileSync(path.join(folder, file)));

  const grown = structuredClone(present);
  grown.commands.index.options["--quick"] = { takes: "nothing" };
  grown.protos["proto/stored/graph.proto"] = grown.protos["proto/stored/graph.proto"].replace("message Manifest {", "$& bool quick = 1000;");
  assert.deepEqual(freezeInterfaces(folder, grown), []);

  const frozen = contents();
  const breaks = freezeInterfaces(folder, present);
  assert.equal(breaks.length, 2, breaks.join("\n"));
  assert.match(breaks[0], /^proto\/stored\/graph.proto.*"quick"/);
  assert.equal(breaks[1], "index --quick is gone");
  assert.deepEqual(contents(), frozen);
});
