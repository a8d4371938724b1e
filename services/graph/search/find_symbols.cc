#include "services/graph/search/find_symbols.h"

#include <algorithm>

#include "lib/status/macros.h"
#include "services/graph/search/names.h"
#include "services/graph/search/nodes.h"
#include "services/graph/search/ranking.h"

namespace codelore::graph {
namespace {

constexpr size_t kMaxHits = 200;
// Of the best score, or of 1 if an exact name has lifted that higher.
constexpr float kWeakestShare = 0.2F;

}  // namespace

absl::StatusOr<v1::FindSymbolsResponse> FindSymbols(const Snapshot& snapshot,
                                                    const v1::FindSymbolsRequest& request) {
  ASSIGN_OR_RETURN(const Query query, ParseQuery(request.query()));
  ASSIGN_OR_RETURN(const std::string scope, CleanScope(snapshot, request.scope()));
  const Ranking ranking(snapshot, query);
  const auto is_wanted = [&](Node node) {
    return (scope.empty() || node.path().starts_with(scope)) &&
           (request.kinds().empty() || std::ranges::count(request.kinds(), node.kind()) > 0);
  };
  const size_t asked = Range(request.window(), kMaxHits).end;
  std::vector<Hit> hits = ranking.Best(asked, is_wanted);
  const float weakest = hits.empty() ? 0 : kWeakestShare * std::min(hits[0].score, 1.0F);
  std::erase_if(hits, [&](const Hit& hit) { return hit.score < weakest; });
  // Those past the window are only counted, which needs neither their centrality nor their order.
  size_t total = 0;
  if (hits.size() == asked) {
    ranking.Best(1, [&](Node node) {
      if (total < kMaxHits && ranking.ScoreOf(node) >= weakest && is_wanted(node)) ++total;
      return false;
    });
  }

  v1::FindSymbolsResponse response;
  response.set_total(std::max(total, hits.size()));
  const Range range(request.window(), hits.size());
  for (size_t i = range.begin; i < range.end; ++i) {
    *response.add_hits() = Describe(snapshot, hits[i].node);
  }
  response.mutable_corrections()->insert(ranking.corrections().begin(),
                                         ranking.corrections().end());
  return response;
}

}  // namespace codelore::graph
