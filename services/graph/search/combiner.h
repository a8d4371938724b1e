// Turns the own scores of a file's symbols into whole ones, as ranking.h describes them.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_COMBINER_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_COMBINER_H_

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "services/graph/search/bm25.h"

namespace codelore::graph {

inline float Doublings(size_t count) { return std::log2(1 + static_cast<float>(count)); }

class Combiner {
 public:
  // `unit` is the best score by words. `weights` must outlive it.
  Combiner(const Query& query, const Weights& weights, float unit, bool is_name);

  // Changes the scores of the symbols, and returns the best.
  float Combine(const TermIndex& index, uint32_t file, WordScores& scores) const;
  // No less than what Combine returns for scores under this ceiling, but for rounding.
  float AtMost(const TermIndex& index, const Ceiling& ceiling) const;
  // The same for any file whose two ceilings add up to this.
  float AtMost(float sum_of_ceilings) const;

 private:
  static constexpr size_t kRoles = static_cast<size_t>(FileRole::kBulk) + 1;

  float SizeFactor(float doubled_words) const;

  const Weights& weights_;
  const float least_substance_;
  const float support_;
  const bool is_name_;
  std::array<float, kRoles> roles_{};
  // What a file's own score counts for, by its role.
  std::array<float, kRoles> file_factors_{};
  std::array<float, 16> kinds_{};
  float best_kind_ = 0;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_COMBINER_H_
