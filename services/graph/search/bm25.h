// Scores symbols and files by the words that they share with a query.
//
// This is BM25F: a concept's evidence in a symbol is summed over the fields (name, container,
// signature, docstring and body), saturated, and weighted by the concept's rarity. A part is added
// for how much of the symbol's name the query spells out, and the sum is lowered for the concepts
// that the symbol lacks. A file is scored likewise, by its path and by all its text. Lengths are
// measured against constants and not averages, so that a score depends on other files only through
// the rarity of words.
//
// A score never falls when evidence rises, and evidence saturates, so its parts count for more
// apart than together. So an imagined symbol, which has the best evidence in its file for each form
// of each concept and is credited for each apart, scores at least as much as any real one there.
// That gives each file a ceiling at a cost that does not depend on its symbols.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_BM25_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_BM25_H_

#include <cstdint>
#include <span>
#include <vector>

#include "services/graph/search/concepts.h"
#include "services/graph/search/weights.h"

namespace codelore::graph {

// A score is 0 for what has none of the concepts.
struct WordScores {
  float file = 0;
  std::vector<float> symbols;  // From the file's own node on.
};

// No less than the file's WordScores, but for rounding.
struct Ceiling {
  uint32_t file;
  float of_file;
  float of_symbol;
  uint32_t matching_symbols;
};

class LayerScorer {
 public:
  // For layer number `layer` of `snapshot`. All must outlive it.
  LayerScorer(const Snapshot& snapshot, size_t layer, std::span<const Concept> concepts,
              const Weights& weights);

  // For the visible files that have any of the concepts.
  std::span<const Ceiling> ceilings() const { return ceilings_; }
  // `file` must be visible.
  WordScores Score(uint32_t file) const;

 private:
  void FindCeilings(const Layer& layer);

  const TermIndex& index_;
  const size_t layer_;
  const std::span<const Concept> concepts_;
  const Weights& weights_;
  float total_weight_ = 0;
  std::vector<Ceiling> ceilings_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_BM25_H_
