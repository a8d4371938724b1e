// Ranks a snapshot's symbols and files for one query.
//
// A score is (words + mentions) x role x kind x centrality, where the best match by words has 1.
// Ties go by path and line, so the order does not depend on how the snapshot is layered.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_RANKING_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_RANKING_H_

#include <map>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "services/graph/search/query.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

struct Hit {
  Node node;
  float score;
};

// Best first.
void SortHits(std::vector<Hit>& hits);

// `snapshot` must outlive it.
class Ranking {
 public:
  Ranking(const Snapshot& snapshot, const Query& query);

  // The best `count` of the nodes that match and are `wanted`.
  std::vector<Hit> Best(size_t count, absl::FunctionRef<bool(Node)> wanted) const;

  // Without centrality; 0 for a node that does not match.
  float ScoreOf(Node node) const;

  // How much each term of the query, or a variant of one, says.
  const absl::flat_hash_map<Term, float>& term_weights() const { return term_weights_; }
  // See Concepts::corrections.
  const std::map<std::string, std::string>& corrections() const { return corrections_; }

 private:
  size_t LayerOf(Node node) const;

  const Snapshot& snapshot_;
  std::vector<std::vector<float>> scores_;  // For each layer and symbol.
  absl::flat_hash_map<Term, float> term_weights_;
  std::map<std::string, std::string> corrections_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_RANKING_H_
