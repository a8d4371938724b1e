// Ranks a snapshot's symbols and files for one query.
//
// A symbol has a score of its own, from its words, from mentions and from its rank by vectors. To
// that is added its file's: the path, the whole text, and the file's other good matches. The sum is
// weighed by role and centrality. The best match by words alone has about 1. Ties go by path and
// line, so the order does not depend on how the snapshot is layered.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_RANKING_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_RANKING_H_

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "services/graph/search/query.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

class Scoreboard;
struct Weights;

struct Hit {
  Node node;
  float score;
};

// Best first.
void SortHits(std::vector<Hit>& hits);

// Not thread-safe, since it scores files as they are needed. `snapshot` must outlive it.
class Ranking {
 public:
  // Gives the nodes whose vectors are nearest to the query's, nearest first.
  using FindNearest = absl::FunctionRef<std::vector<Node>()>;

  // `find_nearest` is not called for a query that is a name.
  Ranking(const Snapshot& snapshot, const Query& query, FindNearest find_nearest);
  ~Ranking();

  // The best `count` of the nodes that match and are `wanted`. Each loses for the better ones in
  // its file, down to `least_kept` of its score, so that other places are seen too; unless the
  // query is a name. A smaller count gives a start of the same list. Nodes whose ScoreOf is below
  // `least_score` are left out, which is much quicker than not wanting them.
  std::vector<Hit> Best(size_t count, absl::FunctionRef<bool(Node)> wanted, float least_kept = 1,
                        float least_score = 0) const;

  // The size of that list, which is much quicker to find.
  size_t Count(size_t count, absl::FunctionRef<bool(Node)> wanted, float least_score = 0) const;

  // Without centrality or that loss; 0 for a node that does not match.
  float ScoreOf(Node node) const;
  // No node with a lower ScoreOf becomes a hit with this score.
  float LeastToReach(float score) const;

  // The whole query is a name, or a part, abbreviation or misspelling of one.
  bool is_name() const { return is_name_; }
  // How much each term of the query, or a variant of one, says.
  const absl::flat_hash_map<Term, float>& term_weights() const { return term_weights_; }
  // See Concepts::corrections.
  const std::map<std::string, std::string>& corrections() const { return corrections_; }

 private:
  std::vector<Hit> BestIn(File file, float floor, float least_kept,
                          absl::FunctionRef<bool(Node)> wanted) const;

  const Snapshot& snapshot_;
  const Weights& weights_;
  std::unique_ptr<Scoreboard> board_;
  bool is_name_ = false;
  absl::flat_hash_map<Term, float> term_weights_;
  std::map<std::string, std::string> corrections_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_RANKING_H_
