// What every RPC, tool and REST operation needs, with a call of each that is right in all else.
// The tests find what the server offers, and fail if it is not here.
import type { JsonObject } from "@bufbuild/protobuf";
import { base64, type Needs, type World } from "./world.ts";

export interface Rule {
  needs: Needs;
  /** Without its context. A field whose name ends in "snapshot" gets the repository's. */
  request?: JsonObject | ((world: World) => JsonObject | Promise<JsonObject>);
  /** It is in the audit log. */
  write?: true;
  /** What a caller with the right gets. Default: OK. */
  code?: string;
  /** In place of "shop"; "" for none. */
  repository?: string;
  /** Only the other services can call it. */
  inner?: true;
}

const read = (request?: Rule["request"], more: Partial<Rule> = {}): Rule => ({ needs: "read", request, ...more });
const write = (request?: Rule["request"], more: Partial<Rule> = {}): Rule => ({
  needs: "write",
  request,
  write: true,
  ...more,
});
const global = (needs: Needs, request?: Rule["request"], more: Partial<Rule> = {}): Rule => ({
  needs,
  request,
  repository: "",
  ...more,
});
const inner = (needs: Needs, request?: Rule["request"]): Rule => ({ needs, request, inner: true });

const snapshot = "";
const symbol = "total";
const absent = "p000000000000";

async function addSpare(world: World): Promise<JsonObject> {
  await world.server.ask("repo", "add", world.spareUrl, "--name", "shop-spare", "--wait");
  return {};
}

export const RPCS: Record<string, Rule> = {
  "AccessService.WhoAmI": global("token"),
  "AccessService.ListTokens": global("token"),
  "AccessService.CreateToken": global(
    "server",
    { principal: "new", grants: [{ repositories: "other", access: "ACCESS_READ" }] },
    { write: true },
  ),
  "AccessService.RevokeToken": global("token", { id: "000000000000" }, { write: true, code: "NOT_FOUND" }),
  "AccessService.ListAuditEntries": { needs: "admin" },
  "AccessService.FindToken": inner("server"),
  "AccessService.PutAuditEntry": inner("server"),
  "CatalogService.GetRow": inner("server", { table: "tokens" }),
  "CatalogService.ScanRows": inner("server", { table: "tokens" }),
  "CatalogService.WriteRows": inner("server"),
  "BackupService.ReadBackup": global("server", {}, { write: true }),
  "CheckpointService.ReadCheckpoint": inner("server", { database: "store" }),

  "RepositoryService.ListRepositories": read(),
  "RepositoryService.AddRepository": global("server", (world) => ({ url: world.spareUrl, name: "shop-spare" }), {
    write: true,
  }),
  "RepositoryService.SyncRepository": write(),
  "RepositoryService.RemoveRepository": { needs: "admin", write: true, repository: "shop-spare", request: addSpare },
  "RepositoryService.ReceiveWebhook": global(
    "nothing",
    { headers: { "x-github-event": "push" }, body: base64("{}") },
    { code: "UNAUTHENTICATED" },
  ),
  "RemovalService.FreeRepository": inner("admin"),

  "IngestService.Resolve": read(),
  "IngestService.Resolve full": write({ full: true }),
  "IngestService.Resolve rescan": write({ rescan: true }),
  "IngestService.ListHistory": read(),
  "IngestService.Backfill": write({ commits: 1 }),
  "ChangeService.ListChanges": inner("read", { base: "main", head: "main" }),
  "OverlayService.FindBase": read((world) => ({ commits: [world.shop.commit] })),
  "OverlayService.ListTree": read(),
  "OverlayService.PutLayer": read((world) => ({ base: world.shop.commit, files: [{ path: "a.py", text: "" }] })),

  "McpService.ListTools": global("token"),
  "McpService.CallTool": read({ tool: "relations", arguments: base64(JSON.stringify({ symbol })) }),
  "CiService.AffectedTests": read({ files: ["cart.py"] }),

  "GraphService.FindSymbols": read({ snapshot, query: symbol }),
  "GraphService.SearchText": read({ snapshot, query: "return" }),
  "GraphService.GetRelations": read({ snapshot, symbol }),
  "GraphService.GetImpact": read({ snapshot, symbol }),
  "GraphService.Explore": read({ snapshot, task: symbol, withSource: true }),
  "GraphService.ReadSource": read({ snapshot, path: "cart.py" }),
  "QueryService.Query": read({ snapshot, cypher: "MATCH (n) RETURN n.name, n.text" }),
  "SelectionService.SelectTests": read({ snapshot, files: ["cart.py"] }),
  "InventoryService.CategorizeFiles": read({ snapshot }),
  "InventoryService.ListPackages": read({ snapshot }),
  "InventoryService.DescribeLine": read({ snapshot, path: "cart.py", line: 2 }),
  "MapService.GetMap": read({ snapshot, path: "cart.py" }),
  "MapService.GetNeighbourhood": read({ snapshot, symbol }),
  "HistoryService.Export": read({ snapshot }),
  "HistoryService.Import": write({ mark: "imported" }),
  "HistoryService.Diff": read({ fromSnapshot: snapshot, toSnapshot: snapshot }),
  "HistoryService.Log": read({ states: [{ snapshot }], symbol }),
  "HistoryService.Stats": read({ snapshot }),
  "NotesService.FindNotes": read({ snapshot, paths: ["cart.py"] }),
  "NotesService.LinkNotes": read({ snapshot, items: [{ mentions: [symbol] }] }),
  "NotesService.AnchorMentions": write({ snapshot, mentions: [symbol] }),
  "VectorService.DescribeVectors": read({ snapshot }),
  "VectorService.StartVectors": inner("read", { snapshot }),
  "UsageService.GetUsage": read(),
  "UsageService.RecordUsage": inner("read", { snapshot, tool: "search" }),
  "SnapshotService.PinSnapshot": read({ snapshot }),
  "SnapshotService.ReadRef": read({ ref: "marks/absent" }, { code: "NOT_FOUND" }),
  "SnapshotService.ListRefs": read({ withHistory: true }),
  "SnapshotService.GetObjects": inner("read", { kind: "OBJECT_KIND_TEXT" }),
  "SnapshotService.ListFiles": inner("read", { snapshot }),
  "SnapshotService.PutObjects": inner("write"),
  "SnapshotService.PutSnapshot": inner("write", { snapshot }),
  "SnapshotService.MoveRef": inner("write", { moves: [{ ref: "marks/moved", snapshot }] }),
  "SnapshotService.DropRefs": inner("write", { refs: ["marks/absent"] }),

  "KnowledgeService.Recall": read({ text: symbol }),
  "KnowledgeService.FindMentions": read({ all: true }),
  "KnowledgeService.ListKnowledge": read(),
  "KnowledgeService.GetKnowledgeStats": read(),
  "KnowledgeService.ExportKnowledge": { needs: "admin" },
  "KnowledgeService.Remember": write({ statements: [{ text: "Prices are in cents." }] }),
  "KnowledgeService.AddDocument": write({ content: base64("Prices are net."), path: "prices.md" }),
  "KnowledgeService.AddConversation": write({ text: "Buyer: Is it net?\nSeller: It is." }),
  "KnowledgeService.Retract": write({ id: absent }, { code: "NOT_FOUND" }),
  "KnowledgeService.ResolveEntities": write(),
  "KnowledgeService.Decay": write(),
  "KnowledgeService.ImportKnowledge": write({ archive: { format: 1 } }),
  "KnowledgeService.Erase": { needs: "admin", write: true, request: { id: absent }, code: "NOT_FOUND" },
};

const impossible = (request: JsonObject): Rule => ({ needs: "impossible", request, write: true });

/** By "TOOL" or "TOOL ACTION", and then perhaps a word that tells two calls of one action apart. */
export const TOOLS: Record<string, Rule> = {
  explore: read({ task: symbol, mode: "deep" }),
  relations: read({ symbol }),
  impact: read({ symbol }),
  query: read({ cypher: "MATCH (n) RETURN n.name, n.text" }),
  search_code: read({ query: symbol }),
  "search find": read({ query: symbol, searchScope: "all" }),
  "search context": read({ file: "cart.py" }),
  "search text": read({ query: "return" }),

  "codebase ping": { needs: "token" },
  "codebase status": read(),
  "codebase stats": read(),
  "codebase source": read({ path: "cart.py" }),
  "codebase diff": read(),
  "codebase log": read({ symbol }),
  "codebase mark": write({ name: "marked" }),
  "codebase reindex": write(),
  "codebase configure": { needs: "token", request: { projectAction: "list" } },
  "codebase configure add": impossible({ projectAction: "add", projects: ["/"] }),

  "knowledge recall": read({ text: symbol }),
  "knowledge query_knowledge": read({ textContains: symbol }),
  "knowledge get_knowledge_stats": read(),
  "knowledge store": write({ text: "Carts expire.", about: [symbol] }),
  "knowledge add": write({ input: "Carts hold items.", inputType: "text", source: "carts" }),
  "knowledge ingest_conversation": write({ text: "Buyer: Is it gross?\nSeller: No." }),
  "knowledge retract": write({ id: absent }, { code: "NOT_FOUND" }),
  "knowledge resolve_entities": write(),
  "knowledge decay_and_prune": write(),

  codelens_triage: { needs: "token", request: { task: symbol } },
  codelens_search: read({ query: symbol }),
  codelens_context: read({ task: symbol }),
  codelens_impact: read({ symbol }),
  codelens_relations: read({ symbol }),
  codelens_node: read({ symbol, with_snippet: true }),
  codelens_text_search: read({ query: "return" }),
  codelens_files: read(),
  codelens_dependencies: read(),
  codelens_affected: read({ files: ["cart.py"] }),
  codelens_status: read(),
  codelens_clear_config: impossible({}),
};

/** By operationId. */
export const ROUTES: Record<string, Rule> = {
  getHealth: global("token"),
  getMe: RPCS["AccessService.WhoAmI"],
  listTokens: RPCS["AccessService.ListTokens"],
  createToken: global(
    "server",
    { principal: "new", grants: [{ repositories: "other", access: "read" }] },
    { write: true },
  ),
  revokeToken: RPCS["AccessService.RevokeToken"],
  listAudit: RPCS["AccessService.ListAuditEntries"],
  listRepositories: RPCS["RepositoryService.ListRepositories"],
  addRepository: RPCS["RepositoryService.AddRepository"],
  syncRepository: RPCS["RepositoryService.SyncRepository"],
  removeRepository: RPCS["RepositoryService.RemoveRepository"],
  resolve: RPCS["IngestService.Resolve"],
  reindex: write(),
  listRefs: RPCS["SnapshotService.ListRefs"],
  listHistory: RPCS["IngestService.ListHistory"],
  diff: RPCS["HistoryService.Diff"],
  log: read({ symbol }),
  getStats: RPCS["HistoryService.Stats"],
  getVectors: RPCS["VectorService.DescribeVectors"],
  getUsage: RPCS["UsageService.GetUsage"],
  findSymbols: RPCS["GraphService.FindSymbols"],
  searchText: RPCS["GraphService.SearchText"],
  getRelations: RPCS["GraphService.GetRelations"],
  getImpact: RPCS["GraphService.GetImpact"],
  explore: RPCS["GraphService.Explore"],
  readSource: RPCS["GraphService.ReadSource"],
  describeLine: RPCS["InventoryService.DescribeLine"],
  listFiles: RPCS["InventoryService.CategorizeFiles"],
  listPackages: RPCS["InventoryService.ListPackages"],
  getMap: RPCS["MapService.GetMap"],
  getNeighbourhood: RPCS["MapService.GetNeighbourhood"],
  query: RPCS["QueryService.Query"],
  getAffectedTests: RPCS["CiService.AffectedTests"],
  selectTests: RPCS["SelectionService.SelectTests"],
  listTools: RPCS["McpService.ListTools"],
  callTool: read({ tool: "relations", arguments: { symbol } }),
  recall: RPCS["KnowledgeService.Recall"],
  findMentions: RPCS["KnowledgeService.FindMentions"],
  getKnowledgeStats: RPCS["KnowledgeService.GetKnowledgeStats"],
  remember: RPCS["KnowledgeService.Remember"],
  addDocument: RPCS["KnowledgeService.AddDocument"],
  retract: RPCS["KnowledgeService.Retract"],
  findNotes: RPCS["NotesService.FindNotes"],
  linkNotes: RPCS["NotesService.LinkNotes"],
};
