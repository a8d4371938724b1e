// How alike two pieces of source are, in any language.
#ifndef CODELORE_SERVICES_GRAPH_HISTORY_SIMILARITY_H_
#define CODELORE_SERVICES_GRAPH_HISTORY_SIMILARITY_H_

#include <cstdint>
#include <string_view>
#include <vector>

namespace codelore::graph {

// The pairs of neighbouring tokens in a text, hashed and sorted. "f(x)" has three: "f(", "(x" and
// "x)". White space does not count.
using Shingles = std::vector<uint32_t>;

// Each use of `own_name` counts as the same token, whatever the name.
Shingles ShinglesOf(std::string_view text, std::string_view own_name);

// The share of their shingles that two texts have in common (Dice's coefficient), from 0 to 1.
double Similarity(const Shingles& left, const Shingles& right);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_HISTORY_SIMILARITY_H_
