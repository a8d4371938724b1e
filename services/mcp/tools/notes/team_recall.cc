#include "services/mcp/tools/notes/team_recall.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/privacy/team.h"
#include "lib/rpc/client.h"
#include "lib/status/macros.h"
#include "proto/v1/knowledge.grpc.pb.h"

namespace codelore::mcp {
namespace {

using Hit = v1::KnowledgeHit;

constexpr int kDefaultLimit = 20;

int64_t StartOf(const Hit& hit) {
  return hit.item().has_valid_from() ? hit.item().valid_from() : INT64_MIN;
}

// Whether the team's next hit goes before the repository's. Scores compare only within one answer,
// so they are weighed by how much of the question each hit has.
bool Precedes(const Hit& teams, const Hit& own, const v1::RecallRequest& request, bool is_listing) {
  if (request.timeline()) return StartOf(teams) < StartOf(own);
  if (is_listing) return StartOf(teams) > StartOf(own);
  return teams.score() * (1 + 3 * teams.coverage()) > own.score() * (1 + 3 * own.coverage());
}

void Merge(const v1::RecallRequest& request, v1::RecallResponse team, v1::RecallResponse& own) {
  const auto has_matched = [](const v1::RecallResponse& each) {
    return !each.filters_only() && !each.hits().empty();
  };
  if (team.hits().empty() || (has_matched(own) && !has_matched(team))) return;
  if (own.hits().empty() || (has_matched(team) && !has_matched(own))) {
    team.mutable_warnings()->Swap(own.mutable_warnings());
    own = std::move(team);
    return;
  }
  google::protobuf::erase_if(*team.mutable_hits(), [&](const Hit& hit) {
    return std::ranges::any_of(
        own.hits(), [&](const Hit& other) { return other.item().id() == hit.item().id(); });
  });
  const bool is_listing = request.text().empty() || own.filters_only();
  const int limit = request.limit() == 0 ? kDefaultLimit : request.limit();
  google::protobuf::RepeatedPtrField<Hit> merged;
  auto mine = own.mutable_hits()->begin();
  auto theirs = team.mutable_hits()->begin();
  const auto has_mine = [&] { return mine != own.mutable_hits()->end(); };
  const auto has_theirs = [&] { return theirs != team.mutable_hits()->end(); };
  while (merged.size() < limit && (has_mine() || has_theirs())) {
    const bool takes_theirs =
        !has_mine() || (has_theirs() && Precedes(*theirs, *mine, request, is_listing));
    merged.Add(std::move(takes_theirs ? *theirs++ : *mine++));
  }
  own.set_more(own.more() || team.more() || has_mine() || has_theirs());
  own.set_by_meaning(own.by_meaning() || team.by_meaning());
  own.mutable_hits()->Swap(&merged);
}

void MarkAsTeams(v1::RecallResponse& response) {
  for (Hit& hit : *response.mutable_hits()) hit.mutable_item()->set_team(true);
}

}  // namespace

absl::StatusOr<v1::RecallResponse> RecallWithTeam(const ToolCall& call, v1::RecallRequest request,
                                                  absl::Duration timeout) {
  using Stub = v1::KnowledgeService::Stub;
  Stub stub(call.backends().knowledge);
  ASSIGN_OR_RETURN(auto own, rpc::Call(call.scope(), stub, &Stub::Recall, request, timeout));
  if (!call.backends().is_shared()) return own;
  if (request.context().repository() == privacy::kTeam) {
    MarkAsTeams(own);
    return own;
  }
  request.mutable_context()->set_repository(privacy::kTeam);
  auto team = rpc::Call(call.scope(), stub, &Stub::Recall, request, timeout);
  if (team.ok()) {
    MarkAsTeams(*team);
    Merge(request, *std::move(team), own);
  } else if (!absl::IsPermissionDenied(team.status())) {
    own.add_warnings(absl::StrCat("the team's knowledge is missing: ", team.status().message()));
  }
  return own;
}

}  // namespace codelore::mcp
