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
  const std::vector<Hit> first = ranking.Best(1, is_wanted);
  const float weakest = first.empty() ? 0 : kWeakestShare * std::min(first[0].score, 1.0F);
  const auto is_hit = [&](Node node) {
    return ranking.ScoreOf(node) >= weakest && is_wanted(node);
  };
  // Hits are counted before any is put in order, which is then needed only up to the window's end.
  size_t total = 0;
  ranking.Best(1, [&](Node node) {
    total += total < kMaxHits && is_hit(node);
    return false;
  });

  v1::FindSymbolsResponse response;
  response.set_total(total);
  const Range range(request.window(), total);
  const std::vector<Hit> hits = ranking.Best(range.end, is_hit);
  for (size_t i = range.begin; i < range.end; ++i) {
    *response.add_hits() = Describe(snapshot, hits[i].node);
  }
  response.mutable_corrections()->insert(ranking.corrections().begin(),
                                         ranking.corrections().end());
  return response;
}

}  // namespace codelore::graph
