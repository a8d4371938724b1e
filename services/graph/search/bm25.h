// Scores every symbol by the words that it shares with a query.
//
// This is BM25F: a concept's evidence in a symbol is summed over the fields (name, container,
// signature, docstring, body, and its file's path), saturated, and weighted by the concept's
// rarity. Two further parts are added: how much of the symbol's name the query spells out, and how
// well its file as a whole matches. The sum is lowered for the concepts that the symbol lacks.
// Lengths are measured against constants and not averages, so that a score depends on other files
// only through the rarity of words.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_BM25_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_BM25_H_

#include <span>
#include <vector>

#include "services/graph/search/concepts.h"

namespace codelore::graph {

// One score for each symbol of layer number `layer`, whose index is `index`. It is 0 for a symbol
// that is hidden or has none of the concepts. `file_share` weighs the file's part.
std::vector<float> ScoreSymbols(const TermIndex& index, size_t layer,
                                std::span<const Concept> concepts, float file_share);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_BM25_H_
