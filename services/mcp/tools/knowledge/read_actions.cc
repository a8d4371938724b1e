#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/civil_time.h"
#include "absl/time/clock.h"
#include "lib/privacy/team.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "services/mcp/json/message_json.h"
#include "services/mcp/render/knowledge/answers.h"
#include "services/mcp/tools/knowledge/actions.h"
#include "services/mcp/tools/moment.h"
#include "services/mcp/tools/notes/notes_client.h"
#include "services/mcp/tools/notes/team_recall.h"

namespace codelore::mcp {
namespace {

constexpr int64_t kDay = 86'400'000'000;
constexpr uint32_t kLongestIndexWaitMs = 5000;

template <typename Request>
absl::StatusOr<Request> NewRequest(ToolCall& call) {
  ASSIGN_OR_RETURN(const Snapshot project, call.Identify());
  Request request;
  *request.mutable_context() = project.context;
  return request;
}

// A later page reads what was known when the first was asked for.
absl::StatusOr<v1::KnowledgeMoment> MomentOf(ToolCall& call) {
  ASSIGN_OR_RETURN(const auto at, TimeArgument(call.arguments(), "at"));
  ASSIGN_OR_RETURN(const auto known_at, TimeArgument(call.arguments(), "knownAt"));
  v1::KnowledgeMoment moment;
  if (at) moment.set_at(*at);
  const std::string now = absl::StrCat(absl::ToUnixMicros(absl::Now()));
  const std::string first = call.Pin(now);
  if (int64_t then = 0; first != now && absl::SimpleAtoi(first, &then)) moment.set_known_at(then);
  if (known_at) moment.set_known_at(*known_at);
  return moment;
}

void SetQuestion(const Arguments& arguments, v1::RecallRequest& request) {
  for (const std::string_view name : {"id", "text", "semanticQuery", "searchFacts"}) {
    if (arguments.Has(name)) request.set_text(arguments.String(name));
  }
  if (arguments.Has("searchFacts")) {
    request.add_kinds(v1::KNOWLEDGE_KIND_RELATIONSHIP);
    request.add_kinds(v1::KNOWLEDGE_KIND_PASSAGE);
  }
  request.set_type(arguments.String("type"));
  request.set_relation_type(arguments.String("relationType"));
  request.set_speaker(arguments.String("speaker"));
  request.set_source_prefix(arguments.String("source"));
  request.set_text_contains(arguments.String("textContains"));
  const bool lists_entities = arguments.String("action") == "query_knowledge" &&
                              request.text().empty() && request.type().empty() &&
                              request.source_prefix().empty() && request.text_contains().empty() &&
                              request.speaker().empty();
  if (lists_entities) request.add_kinds(v1::KNOWLEDGE_KIND_ENTITY);
}

// One for each hit; or none if no hit mentions code, or there is no index of that moment yet.
std::vector<v1::LinkedNote> LinkToCode(const ToolCall& call, const v1::RecallResponse& response) {
  if (std::ranges::all_of(response.hits(),
                          [](const auto& hit) { return hit.item().mentions().empty(); })) {
    return {};
  }
  ToolCall aside = call.Aside();
  absl::StatusOr<v1::ResolveRequest> request = aside.MakeResolveRequest();
  if (!request.ok()) return {};
  request->set_wait_ms(kLongestIndexWaitMs);
  const absl::StatusOr<Snapshot> snapshot = aside.Resolve(*request);
  if (!snapshot.ok()) return {};
  std::vector<v1::KnowledgeItem> items;
  for (const v1::KnowledgeHit& hit : response.hits()) items.push_back(hit.item());
  return NotesClient(call, *snapshot)
      .Link(std::move(items))
      .value_or(std::vector<v1::LinkedNote>());
}

}  // namespace

absl::StatusOr<std::optional<int64_t>> TimeArgument(const Arguments& arguments,
                                                    std::string_view name) {
  if (!arguments.Has(name)) return std::nullopt;
  const absl::StatusOr<absl::Time> time = ParseMoment(arguments.String(name), absl::Now());
  if (time.ok()) return absl::ToUnixMicros(*time);
  return absl::InvalidArgumentError(absl::StrCat("`", name, "`: ", time.status().message()));
}

absl::StatusOr<Answer> RecallKnowledge(ToolCall& call) {
  const Arguments& arguments = call.arguments();
  ASSIGN_OR_RETURN(auto request, NewRequest<v1::RecallRequest>(call));
  ASSIGN_OR_RETURN(*request.mutable_moment(), MomentOf(call));
  SetQuestion(arguments, request);
  ASSIGN_OR_RETURN(const auto from, TimeArgument(arguments, "from"));
  ASSIGN_OR_RETURN(const auto to, TimeArgument(arguments, "to"));
  if (from) request.set_from(*from);
  // "From Monday to Friday" includes Friday.
  const bool is_day = arguments.String("to").size() == std::string_view("2026-03-01").size() &&
                      arguments.String("to")[4] == '-';
  if (to) request.set_to(*to + (is_day ? kDay : 1));
  request.set_min_relevance(arguments.Number("minRelevance", 0));
  request.set_include_history(arguments.Boolean("includeHistory", false) ||
                              arguments.Boolean("includeExpired", false));
  request.set_timeline(arguments.Boolean("timeline", false));
  request.set_limit(arguments.Integer("limit", 0));
  // Browsing is no use, and nor is a look at the past.
  request.set_record_use(!request.text().empty() && !request.moment().has_known_at() &&
                         !request.moment().has_at() && !request.include_history() &&
                         !request.timeline());
  if (arguments.Has("maxTokens")) call.LimitDefaultBudget(arguments.Integer("maxTokens", 0));
  ASSIGN_OR_RETURN(auto response, RecallWithTeam(call, request, absl::Minutes(10)));
  std::vector<v1::LinkedNote> notes = LinkToCode(call, response);
  std::vector<std::string> code(notes.size());
  std::ranges::transform(notes, code.begin(), DescribeLinks);
  Answer answer = RenderRecall(request, std::move(response), code, call.item_budget());
  answer.AddData([notes = std::move(notes)](Json& data) {
    for (size_t i = 0; i < notes.size(); ++i)
      data["hits"][i]["links"] = MessageToJson(notes[i])["links"];
  });
  return answer;
}

absl::StatusOr<Answer> ShowKnowledgeStats(ToolCall& call) {
  ASSIGN_OR_RETURN(auto request, NewRequest<v1::GetKnowledgeStatsRequest>(call));
  ASSIGN_OR_RETURN(*request.mutable_moment(), MomentOf(call));
  ASSIGN_OR_RETURN(auto response, AskKnowledge(call, &KnowledgeStub::GetKnowledgeStats, request));
  return RenderKnowledgeStats(std::move(response));
}

absl::StatusOr<Answer> RetractKnowledge(ToolCall& call) {
  ASSIGN_OR_RETURN(auto request, NewRequest<v1::RetractRequest>(call));
  ASSIGN_OR_RETURN(*request.mutable_id(), call.arguments().Needed("id", "retract"));
  ASSIGN_OR_RETURN(const auto valid_to, TimeArgument(call.arguments(), "validTo"));
  if (valid_to) request.set_valid_to(*valid_to);
  auto response = AskKnowledge(call, &KnowledgeStub::Retract, request);
  if (absl::IsNotFound(response.status()) && call.backends().is_shared()) {
    // Recall shows the team's items too.
    request.mutable_context()->set_repository(privacy::kTeam);
    auto of_team = AskKnowledge(call, &KnowledgeStub::Retract, request);
    if (of_team.ok()) response = std::move(of_team);
  }
  RETURN_IF_ERROR(response.status());
  return RenderRetraction(*std::move(response));
}

absl::StatusOr<Answer> EraseKnowledge(ToolCall& call) {
  const Arguments& arguments = call.arguments();
  if (arguments.Has("id") == arguments.Has("source")) {
    return absl::InvalidArgumentError("erase needs either an id or --source");
  }
  ASSIGN_OR_RETURN(auto request, NewRequest<v1::EraseRequest>(call));
  arguments.Has("id") ? request.set_id(arguments.String("id"))
                      : request.set_source(arguments.String("source"));
  ASSIGN_OR_RETURN(auto response, AskKnowledge(call, &KnowledgeStub::Erase, request));
  return RenderErasure(std::move(response));
}

absl::StatusOr<Answer> ResolveEntities(ToolCall& call) {
  const Arguments& arguments = call.arguments();
  ASSIGN_OR_RETURN(auto request, NewRequest<v1::ResolveEntitiesRequest>(call));
  if (arguments.Has("autoMergeThreshold")) {
    request.set_auto_merge_threshold(arguments.Number("autoMergeThreshold", 0));
  }
  if (arguments.Has("candidateThreshold")) {
    request.set_candidate_threshold(arguments.Number("candidateThreshold", 0));
  }
  for (const std::string& id : arguments.Strings("merge")) request.add_merge(id);
  for (const std::string& id : arguments.Strings("unmerge")) request.add_unmerge(id);
  request.set_model(arguments.String("model"));
  ASSIGN_OR_RETURN(auto response, AskKnowledge(call, &KnowledgeStub::ResolveEntities, request));
  return RenderResolution(std::move(response));
}

absl::StatusOr<Answer> DecayKnowledge(ToolCall& call) {
  const Arguments& arguments = call.arguments();
  ASSIGN_OR_RETURN(auto request, NewRequest<v1::DecayRequest>(call));
  if (arguments.Has("decayRate")) request.set_rate(arguments.Number("decayRate", 0));
  if (arguments.Has("minAge")) request.set_min_age(arguments.Number("minAge", 0) * 1000);
  if (arguments.Has("minRelevance")) request.set_min_relevance(arguments.Number("minRelevance", 0));
  request.set_prune(arguments.Boolean("prune", false));
  ASSIGN_OR_RETURN(auto response, AskKnowledge(call, &KnowledgeStub::Decay, request));
  return RenderDecay(std::move(response));
}

}  // namespace codelore::mcp
