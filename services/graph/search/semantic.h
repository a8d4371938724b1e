// What ranking asks of language models. It knows nothing of how vectors are made or kept.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_SEMANTIC_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_SEMANTIC_H_

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "lib/rpc/call_scope.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

// Thread-safe. No call waits for a model to load or for the vectors of code, and none fails: one
// that cannot answer now gives nothing, and ranking goes on without it.
class SemanticSearch {
 public:
  struct Question {
    std::string_view repository;
    // May be kept after the call, to make its vectors in the background.
    std::shared_ptr<const Snapshot> snapshot;
    // From one word to 1 MB, with what matters most first. Models read as much as they can.
    std::string_view text;
    rpc::CallScope call;
  };

  struct Neighbour {
    Node node;         // A visible symbol or file of the question's snapshot.
    float similarity;  // The cosine.
  };

  virtual ~SemanticSearch() = default;

  // The `count` nodes nearest to the text among those that are `wanted`: each once, the nearest
  // first, and ties in source order. Empty while too few vectors are ready for a fair comparison.
  // `wanted` is slow beside a dot product, so it is best asked only about nodes that would be kept.
  virtual std::vector<Neighbour> Nearest(const Question& question, size_t count,
                                         absl::FunctionRef<bool(Node)> wanted) = 0;

  // How well each of `candidates` answers the text, higher being better. Only their order counts.
  // Empty if no reranker is ready.
  virtual std::vector<float> Rerank(const Question& question, std::span<const Node> candidates) = 0;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_SEMANTIC_H_
