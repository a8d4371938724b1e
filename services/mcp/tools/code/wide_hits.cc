#include "services/mcp/tools/code/wide_hits.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "services/mcp/json/message_json.h"
#include "services/mcp/render/code/hits.h"
#include "services/mcp/render/knowledge/items.h"
#include "services/mcp/tools/notes/notes_client.h"

namespace codelore::mcp {
namespace {

constexpr size_t kQuoteTokens = 70;
// Between a hit with all of the query's words, and one with none.
constexpr int kGrades = 4;

int GradeOfShare(double share) { return 1 + static_cast<int>(std::lround((1 - share) * kGrades)); }

// The very name is best. Otherwise it goes by the share of the query's words that the hit shows.
int GradeOf(const v1::Node& hit, std::string_view query) {
  if (absl::EqualsIgnoreCase(hit.name(), query) ||
      absl::EqualsIgnoreCase(hit.qualified_name(), query)) {
    return 0;
  }
  const std::string text =
      absl::StrCat(hit.qualified_name(), " ", hit.path(), " ", hit.details().docstring());
  const std::vector<std::string_view> words =
      absl::StrSplit(query, absl::ByAnyChar(" \t\n._-/:()?,"), absl::SkipEmpty());
  const auto found = std::ranges::count_if(
      words, [&](std::string_view word) { return absl::StrContainsIgnoreCase(text, word); });
  return GradeOfShare(words.empty() ? 0 : static_cast<double>(found) / words.size());
}

const std::vector<std::string>& ItemsOf(const Answer& answer, std::string_view noun) {
  static const auto* const none = new std::vector<std::string>;
  const auto& sections = answer.sections();
  const auto last =
      std::ranges::find(sections.rbegin(), sections.rend(), noun, &Answer::Section::noun);
  return last == sections.rend() ? *none : last->items;
}

absl::Status AddSymbols(const GraphClient& graph, v1::FindSymbolsRequest& request,
                        WideHits& found) {
  ASSIGN_OR_RETURN(const v1::FindSymbolsResponse response, graph.Ask(request));
  const Answer rendered = RenderSymbols(request, response);
  for (int i = 0; i < response.hits_size(); ++i) {
    const v1::Node& hit = response.hits(i);
    found.hits.push_back({GradeOf(hit, request.query()), ItemsOf(rendered, "hits")[i],
                          [hit] { return MessageToJson(hit); }});
  }
  // A repository's own order stands, so a hit is graded no lower than those after it.
  for (size_t i = found.hits.size(); i-- > 1;) {
    found.hits[i - 1].grade = std::min(found.hits[i - 1].grade, found.hits[i].grade);
  }
  found.others = response.total() - response.hits_size();
  return absl::OkStatus();
}

absl::Status AddNotes(const ToolCall& call, const GraphClient& graph,
                      const v1::FindSymbolsRequest& request, WideHits& found) {
  ASSIGN_OR_RETURN(const v1::RecallResponse recalled,
                   NotesClient(call, graph.snapshot())
                       .Recall(request.query(), std::min(request.window().limit(), 1000U)));
  for (const v1::KnowledgeHit& hit : recalled.hits()) {
    const v1::KnowledgeItem& item = hit.item();
    found.hits.push_back({GradeOfShare(hit.coverage()),
                          QuoteItem(item, kQuoteTokens, request.query()),
                          [item] { return MessageToJson(item); }, item.team() ? item.id() : ""});
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<WideHits> FindInOne(const ToolCall& call, const GraphClient& graph,
                                   v1::FindSymbolsRequest request, std::string_view search_scope) {
  WideHits found;
  if (search_scope != "knowledge") RETURN_IF_ERROR(AddSymbols(graph, request, found));
  if (search_scope != "knowledge" && search_scope != "all") return found;
  const absl::Status noted = AddNotes(call, graph, request, found);
  if (search_scope == "knowledge") RETURN_IF_ERROR(noted);
  if (!noted.ok()) found.missing = absl::StrCat("only its knowledge: ", noted.message());
  return found;
}

absl::StatusOr<WideHits> SearchTextInOne(const GraphClient& graph, v1::SearchTextRequest request) {
  ASSIGN_OR_RETURN(const v1::SearchTextResponse response, graph.Ask(request));
  const Answer rendered = RenderTextMatches(request, response, request.window().limit());
  WideHits found = {.others = response.total() - static_cast<size_t>(response.matches_size())};
  for (int i = 0; i < response.matches_size(); ++i) {
    found.hits.push_back({.line = ItemsOf(rendered, "lines")[i],
                          .data = [match = response.matches(i)] { return MessageToJson(match); }});
  }
  return found;
}

}  // namespace codelore::mcp
