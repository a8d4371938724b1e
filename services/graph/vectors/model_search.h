// Semantic search with the models that the user has chosen.
#ifndef CODELORE_SERVICES_GRAPH_VECTORS_MODEL_SEARCH_H_
#define CODELORE_SERVICES_GRAPH_VECTORS_MODEL_SEARCH_H_

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "lib/embedding/models.h"
#include "lib/storage/lru_cache.h"
#include "proto/v1/vectors.pb.h"
#include "services/graph/search/semantic.h"
#include "services/graph/vectors/trouble.h"
#include "services/graph/vectors/vector_index.h"
#include "services/graph/vectors/vector_maker.h"

namespace codelore::graph {

class ModelSearch final : public SemanticSearch {
 public:
  // `models` must outlive it. For the others see VectorOptions.
  ModelSearch(embedding::Models& models, const std::filesystem::path& folder, bool long_lived);

  std::vector<Neighbour> Nearest(const Question& question, size_t count,
                                 absl::FunctionRef<bool(Node)> wanted) override;
  std::vector<float> Rerank(const Question& question, std::span<const Node> candidates) override;

  // vectors.proto describes these two.
  void Start(const VectorMaker::Job& job);
  absl::StatusOr<v1::DescribeVectorsResponse> Describe(const VectorMaker::Job& job,
                                                       const v1::DescribeVectorsRequest& request,
                                                       const rpc::CallScope& call);

  absl::Status Forget(std::string_view repository);

 private:
  using Embedder = std::shared_ptr<const embedding::Embedder>;

  // Null if there is none for a question now.
  Embedder EmbedderAtHand(const VectorMaker::Job& job);
  // Null if it cannot be had.
  std::shared_ptr<const embedding::Vector> VectorOf(const Question& question,
                                                    const Embedder& embedder);
  void DescribeReranker(v1::DescribeVectorsResponse& response);

  embedding::Models& models_;
  const bool long_lived_;
  // By model and text, for later pages and repeated questions.
  storage::LruCache<embedding::Vector> questions_;
  Trouble question_trouble_;
  Trouble reranker_trouble_;
  VectorIndex index_;
  VectorMaker maker_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_VECTORS_MODEL_SEARCH_H_
