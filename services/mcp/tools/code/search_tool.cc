#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "lib/status/macros.h"
#include "services/mcp/render/code/hits.h"
#include "services/mcp/render/code/relations.h"
#include "services/mcp/tools/code/code_tools.h"
#include "services/mcp/tools/code/graph_client.h"
#include "services/mcp/tools/code/ranker.h"
#include "services/mcp/tools/code/relations_answer.h"
#include "services/mcp/tools/code/wide_hits.h"
#include "services/mcp/tools/notes/linked_knowledge.h"

namespace codelore::mcp {
namespace {

constexpr int kDefaultHits = 10;
// For a search of several repositories.
constexpr int kDefaultWideLines = 100;
constexpr int kMostWideHits = 1000;

absl::StatusOr<Answer> Find(ToolCall& call) {
  const Arguments& arguments = call.arguments();
  v1::FindSymbolsRequest request;
  ASSIGN_OR_RETURN(*request.mutable_query(), arguments.Needed("query", "the action \"find\""));
  const std::string search_scope = arguments.String("searchScope");
  const int limit = static_cast<int>(arguments.Integer("limit", kDefaultHits));
  request.set_file_filter(arguments.String("fileFilter"));
  request.set_ranker(RankerOf(arguments));
  request.mutable_window()->set_limit(limit);
  if (SpansRepositories(call)) {
    request.set_scope(arguments.String("scope"));
    request.mutable_window()->set_limit(std::min(limit, kMostWideHits));
    return SearchWidely(call, request.query(), request.window().limit(),
                        [&](const ToolCall& one, const GraphClient& graph) {
                          return FindInOne(one, graph, request, search_scope);
                        });
  }
  ASSIGN_OR_RETURN(const GraphClient graph, GraphClient::Open(call));
  if (search_scope == "knowledge") {
    return FuseWithKnowledge(call, graph.snapshot(), request.query(), limit, Answer(), {});
  }
  ASSIGN_OR_RETURN(*request.mutable_scope(), graph.Relative(arguments.String("scope")));
  ASSIGN_OR_RETURN(v1::FindSymbolsResponse response, graph.Ask(request));
  std::vector<uint64_t> hits;
  for (const v1::Node& hit : response.hits()) hits.push_back(hit.id());
  Answer answer = RenderSymbols(request, response);
  answer.AddMessage(std::move(response));
  if (search_scope == "all") {
    absl::StatusOr<Answer> fused =
        FuseWithKnowledge(call, graph.snapshot(), request.query(), limit, answer, hits);
    if (fused.ok() || absl::IsInvalidArgument(fused.status())) return fused;
    LinkedKnowledge::Missing(fused.status()).AddTo(answer);
    return answer;
  }
  LinkedKnowledge::Find(call, graph.snapshot(), {.nodes = std::move(hits), .list = "hits"})
      .AddTo(answer);
  return answer;
}

absl::StatusOr<Answer> Context(ToolCall& call) {
  const Arguments& arguments = call.arguments();
  const std::string symbol = arguments.String("symbol", arguments.String("query"));
  if (symbol.empty() && !arguments.Has("file")) {
    return absl::InvalidArgumentError("the action \"context\" needs `file` or `symbol`");
  }
  ASSIGN_OR_RETURN(const GraphClient graph, GraphClient::Open(call));
  v1::GetRelationsRequest request;
  if (arguments.Has("file")) {
    ASSIGN_OR_RETURN(const std::string path,
                     graph.snapshot().RelativePath(arguments.String("file")));
    // "./" marks it as a path even if it looks like a name, as "Makefile" does.
    request.set_symbol(absl::StrCat(path.find_first_of("./") == std::string::npos ? "./" : "", path,
                                    symbol.empty() ? "" : ":", symbol));
  } else {
    ASSIGN_OR_RETURN(*request.mutable_symbol(), graph.Relative(symbol));
  }
  const int64_t depth = arguments.Integer("maxDepth", graph.DefaultDepth());
  const bool with_relations = arguments.Boolean("includeRelationships", true) && depth > 0;
  request.set_direction(with_relations ? v1::DIRECTION_CONTEXT : v1::DIRECTION_OUTLINE);
  request.set_depth(depth);
  return AnswerRelations(call, graph, std::move(request));
}

v1::TextMode ModeOf(const Arguments& arguments) {
  const std::string mode = arguments.String("mode");
  if (mode == "regex" || arguments.Boolean("regex", false)) return v1::TEXT_MODE_REGEX;
  if (mode == "fuzzy" || arguments.Boolean("fuzzy", false)) return v1::TEXT_MODE_FUZZY;
  return v1::TEXT_MODE_LITERAL;
}

absl::StatusOr<Answer> Text(ToolCall& call) {
  const Arguments& arguments = call.arguments();
  v1::SearchTextRequest request;
  ASSIGN_OR_RETURN(*request.mutable_query(), arguments.Needed("query", "the action \"text\""));
  request.set_scope(arguments.String("scope", arguments.String("file")));
  request.set_mode(ModeOf(arguments));
  request.set_file_filter(arguments.String("fileFilter"));
  request.set_in_comments(arguments.Boolean("inComments", false));
  request.set_in_strings(arguments.Boolean("inStrings", false));
  if (arguments.Has("caseSensitive")) {
    request.set_case_sensitive(arguments.Boolean("caseSensitive", false));
  }
  if (SpansRepositories(call)) {
    request.mutable_window()->set_limit(
        std::min<int64_t>(arguments.Integer("limit", kDefaultWideLines), kMostWideHits));
    return SearchWidely(call, request.query(), request.window().limit(),
                        [&](const ToolCall& /*one*/, const GraphClient& graph) {
                          return SearchTextInOne(graph, request);
                        });
  }
  ASSIGN_OR_RETURN(const GraphClient graph, GraphClient::Open(call));
  ASSIGN_OR_RETURN(*request.mutable_scope(), graph.Relative(request.scope()));
  const uint32_t wanted = arguments.Integer("limit", 0);
  const uint32_t page = graph.PageWindow().limit();
  request.mutable_window()->set_limit(page == 0 || wanted == 0 ? page + wanted
                                                               : std::min(page, wanted));
  ASSIGN_OR_RETURN(v1::SearchTextResponse response, graph.Ask(request));
  Answer answer = RenderTextMatches(request, response, wanted);
  answer.AddMessage(std::move(response));
  return answer;
}

// The action that the other arguments point to.
std::string_view ImpliedAction(const Arguments& arguments) {
  for (const std::string_view name : {"mode", "regex", "fuzzy", "inComments", "inStrings"}) {
    if (arguments.Has(name)) return "text";
  }
  const bool has_subject = arguments.Has("file") || arguments.Has("symbol");
  return has_subject && !arguments.Has("query") ? "context" : "find";
}

absl::StatusOr<Answer> RunSearch(ToolCall& call) {
  const std::string action = call.arguments().String("action", ImpliedAction(call.arguments()));
  if (action == "context") return Context(call);
  return action == "text" ? Text(call) : Find(call);
}

}  // namespace

Tool SearchTool() {
  using enum ParameterType;
  return {
      .name = "search",
      .title = "Search",
      .description =
          "find (default): symbols by name or description. context: the outline and relations of "
          "a file or symbol. text: matching lines, like grep.",
      .parameters =
          {{.name = "action", .choices = {"find", "context", "text"}},
           {.name = "query", .description = "For find and text"},
           {.name = "scope", .description = "A path prefix"},
           {.name = "limit", .type = kInteger, .description = "Default for find: 10", .minimum = 1},
           {.name = "searchScope", .choices = {"code", "knowledge", "all"}},
           {.name = "mode", .description = "For text", .choices = {"literal", "regex", "fuzzy"}},
           {.name = "fileFilter", .description = "Globs: *.ts,!*.test.ts"},
           {.name = "inComments", .type = kBoolean, .description = "For text"},
           {.name = "inStrings", .type = kBoolean, .description = "For text"},
           {.name = "file", .description = "For context"},
           {.name = "symbol", .description = "For context"},
           {.name = "includeRelationships", .type = kBoolean},
           {.name = "maxDepth", .type = kInteger, .maximum = kMaxDepth},
           {.name = "repo", .description = "Other project, or * for all"},
           {.name = "caseSensitive",
            .type = kBoolean,
            .description = "Default: only if the query has a capital",
            .hidden = true},
           RankerParameter(),
           {.name = "regex", .type = kBoolean, .description = "As mode regex", .hidden = true},
           {.name = "fuzzy", .type = kBoolean, .description = "As mode fuzzy", .hidden = true}},
      .run = RunSearch};
}

}  // namespace codelore::mcp
