// Chooses the lines of a symbol that bear on a query.
#ifndef CODELORE_SERVICES_GRAPH_CONTEXT_EXCERPTS_H_
#define CODELORE_SERVICES_GRAPH_CONTEXT_EXCERPTS_H_

#include <optional>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "proto/v1/graph.pb.h"
#include "services/graph/search/terms.h"
#include "services/graph/store/node.h"

namespace codelore::graph {

using TermWeights = absl::flat_hash_map<Term, float>;

// In both functions, `text` is that of the node's file.

// The line with the most weight of terms that the node's name lacks, if any has some.
std::optional<v1::SourceLine> KeyLine(Node node, std::string_view text, const TermWeights& weights);

// All the node's lines if there are at most `max_lines`. Otherwise that many: its first, and those
// nearest to the weightiest ones.
std::vector<v1::SourceLine> KeyPassages(Node node, std::string_view text,
                                        const TermWeights& weights, size_t max_lines);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_CONTEXT_EXCERPTS_H_
