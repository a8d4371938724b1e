#include "services/graph/search/find_symbols.h"

#include <algorithm>

#include "lib/status/macros.h"
#include "services/graph/search/file_filter.h"
#include "services/graph/search/names.h"
#include "services/graph/search/nodes.h"
#include "services/graph/search/ranking.h"
#include "services/graph/search/weights.h"

namespace codelore::graph {
namespace {

constexpr size_t kMaxHits = 200;
// Of the best score, or of 1 if an exact name has lifted that higher.
constexpr float kWeakestShare = 0.2F;

}  // namespace

absl::StatusOr<v1::FindSymbolsResponse> FindSymbols(const Snapshot& snapshot,
                                                    const v1::FindSymbolsRequest& request,
                                                    const Models& models) {
  ASSIGN_OR_RETURN(const Query query, ParseQuery(request.query()));
  ASSIGN_OR_RETURN(const std::string scope, CleanScope(snapshot, request.scope()));
  ASSIGN_OR_RETURN(const FileFilter filter, FileFilter::Parse(request.file_filter()));
  if (!filter.passes_all() && std::ranges::none_of(FilesUnder(snapshot, scope), [&](File file) {
        return filter.Passes(file.path());
      })) {
    return NoFilePasses(request.file_filter());
  }
  const auto is_wanted = [&](Node node) {
    return (scope.empty() || node.path().starts_with(scope)) &&
           (request.kinds().empty() || std::ranges::count(request.kinds(), node.kind()) > 0) &&
           (filter.passes_all() || filter.Passes(node.path()));
  };
  Fusion fusion(models, query, request.ranker());
  const Ranking ranking(snapshot, query, [&] { return fusion.Nearest(is_wanted); });
  const size_t asked = std::max(Range(request.window(), kMaxHits).end, fusion.reranked_count());
  const std::vector<Hit> best = ranking.Best(1, is_wanted);
  const float weakest = best.empty() ? 0 : kWeakestShare * std::min(best[0].score, 1.0F);
  std::vector<Hit> hits = ranking.Best(asked, is_wanted, WeightsFor(query).kept_in_list, weakest);
  if (!ranking.is_name()) fusion.Rerank(hits);

  v1::FindSymbolsResponse response;
  response.set_total(ranking.Count(kMaxHits, is_wanted, weakest));
  response.set_ranker(fusion.applied());
  const Range range(request.window(), hits.size());
  for (size_t i = range.begin; i < range.end; ++i) {
    *response.add_hits() = Describe(snapshot, hits[i].node);
  }
  response.mutable_corrections()->insert(ranking.corrections().begin(),
                                         ranking.corrections().end());
  return response;
}

}  // namespace codelore::graph
