#include "services/mcp/rest/routes.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "services/mcp/rest/message_input.h"
#include "services/mcp/rest/steps.h"

namespace codelore::web {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

std::vector<Route> Routes() {
  return {
      {"GET /me", "getMe", "AccessService.WhoAmI", "The caller, and what they may use"},
      {"GET /tokens", "listTokens", "AccessService.ListTokens", "List tokens"},
      {"POST /tokens", "createToken", "AccessService.CreateToken", "Create a token"},
      {"POST /tokens/revoke", "revokeToken", "AccessService.RevokeToken", "Revoke a token"},
      {"GET /audit", "listAudit", "AccessService.ListAuditEntries", "Read the log of writes"},

      {"GET /repositories", "listRepositories", "RepositoryService.ListRepositories",
       "List repositories and how far each is indexed", ListRepositories},
      {"POST /repositories", "addRepository", "RepositoryService.AddRepository",
       "Add a repository"},
      {"POST /repositories/sync", "syncRepository", "RepositoryService.SyncRepository",
       "Fetch and index a repository"},
      {"POST /repositories/remove", "removeRepository", "RepositoryService.RemoveRepository",
       "Remove a repository and free its data"},

      {"GET /resolve",
       "resolve",
       "IngestService.Resolve",
       "Find the snapshot of a revision, or how far its indexing is",
       nullptr,
       false,
       {"full", "rescan"}},
      {"POST /reindex",
       "reindex",
       "IngestService.Resolve",
       "Scan all files and index again",
       Reindex,
       false,
       {"rescan", "identify_only"}},
      {"GET /refs", "listRefs", "SnapshotService.ListRefs", "List branches and marks"},
      {"GET /history",
       "listHistory",
       "IngestService.ListHistory",
       "List the indexed states that led to a revision",
       nullptr,
       false,
       {"full", "rescan", "identify_only", "wait_ms"},
       "until"},
      {"GET /diff", "diff", "HistoryService.Diff", "Compare two snapshots"},
      {"GET /log",
       "log",
       "HistoryService.Log",
       "Follow a symbol back in time",
       FollowSymbol,
       true,
       {"states"}},
      {"GET /stats", "getStats", "HistoryService.Stats", "Count what a snapshot holds"},
      {"GET /vectors", "getVectors", "VectorService.DescribeVectors", "How far the vectors are"},
      {"GET /usage", "getUsage", "UsageService.GetUsage", "Calls of each tool, and tokens saved"},

      {"GET /search", "findSymbols", "GraphService.FindSymbols", "Find symbols and files"},
      {"GET /search/text", "searchText", "GraphService.SearchText", "Find lines of text"},
      {"GET /relations", "getRelations", "GraphService.GetRelations", "List a symbol's links"},
      {"GET /impact", "getImpact", "GraphService.GetImpact", "List what a change can break"},
      {"POST /explore", "explore", "GraphService.Explore", "Find the code that matters to a task"},
      {"GET /source", "readSource", "GraphService.ReadSource", "Read lines of a file"},
      {"GET /line", "describeLine", "InventoryService.DescribeLine", "Tell what a line names"},
      {"GET /files", "listFiles", "InventoryService.CategorizeFiles", "List files by category"},
      {"GET /packages", "listPackages", "InventoryService.ListPackages", "List dependencies"},
      {"GET /map", "getMap", "MapService.GetMap", "Map a folder, file or type"},
      {"POST /map/neighbourhood", "getNeighbourhood", "MapService.GetNeighbourhood",
       "Map what uses a symbol, and what it uses"},
      {"POST /query", "query", "QueryService.Query", "Run a read-only Cypher query"},
      {"POST /affected", "getAffectedTests", "CiService.AffectedTests",
       "Select the tests that a change to files or since a revision can break"},
      {"POST /selection", "selectTests", "SelectionService.SelectTests",
       "Select the tests that the difference of two snapshots can break"},

      {"GET /tools", "listTools", "McpService.ListTools", "Describe the tools of agents"},
      {"POST /tools/call", "callTool", "McpService.CallTool", "Get what an agent would get"},

      {"GET /knowledge", "recall", "KnowledgeService.Recall", "Search what the team knows"},
      {"GET /knowledge/mentions", "findMentions", "KnowledgeService.FindMentions",
       "List the items that mention code"},
      {"GET /knowledge/stats", "getKnowledgeStats", "KnowledgeService.GetKnowledgeStats",
       "Count what the team knows"},
      {"POST /knowledge", "remember", "KnowledgeService.Remember", "Store notes and facts",
       Remember, true},
      {"POST /knowledge/documents", "addDocument", "KnowledgeService.AddDocument",
       "Store a document", AddDocument, true},
      {"POST /knowledge/retract", "retract", "KnowledgeService.Retract", "End an item"},
      {"GET /notes", "findNotes", "NotesService.FindNotes", "Find what is known about code"},
      {"POST /notes/link", "linkNotes", "NotesService.LinkNotes",
       "Tell what has become of the code that notes mention"},
  };
}

// By the field's name.
constexpr auto kSnapshotFields = std::to_array<std::pair<std::string_view, SnapshotField>>({
    {"snapshot", {nullptr, "rev", /*is_main=*/true}},
    {"to_snapshot", {nullptr, "toRev", /*is_main=*/true}},
    {"from_snapshot", {nullptr, "fromRev", /*is_main=*/false}},
    {"base_snapshot", {nullptr, "baseRev", /*is_main=*/false}},
});

void DescribeInput(const Descriptor& input, Operation& operation) {
  for (int i = 0; i < input.field_count(); ++i) {
    const FieldDescriptor* field = input.field(i);
    if (IsFilledByServer(*field) || std::ranges::count(operation.route.hidden, field->name()) > 0) {
      continue;
    }
    operation.fields.push_back(field);
    for (const auto& [name, snapshot] : kSnapshotFields) {
      if (field->name() != name) continue;
      operation.snapshots.push_back({field, snapshot.parameter, snapshot.is_main});
      operation.revision_parameters.push_back(snapshot.parameter);
    }
  }
  if (operation.route.takes_revision) operation.revision_parameters.emplace_back("rev");
  if (!operation.revision_parameters.empty()) {
    operation.revision_parameters.insert(operation.revision_parameters.end(), {"at", "knownAt"});
  }
}

}  // namespace

absl::StatusOr<std::vector<Operation>> AllOperations() {
  std::vector<Operation> operations;
  for (Route& route : Routes()) {
    const auto* method = google::protobuf::DescriptorPool::generated_pool()->FindMethodByName(
        absl::StrCat("codelore.v1.", route.rpc));
    if (method == nullptr) return absl::InternalError(absl::StrCat("no RPC is named ", route.rpc));
    const FieldDescriptor* within = method->input_type()->FindFieldByName(route.within);
    Operation& operation = operations.emplace_back(std::move(route), method, within);
    DescribeInput(within != nullptr ? *within->message_type() : *method->input_type(), operation);
  }
  return operations;
}

}  // namespace codelore::web
