// Finds the names in one layer that contain a string. Both functions take a folded string that is
// not empty, cover hidden files too, and answer in rising order.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_NAME_PARTS_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_NAME_PARTS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "services/graph/store/snapshot.h"

namespace codelore::graph {

// Indexes for TermIndex::name.
std::vector<uint32_t> NamesWithPart(const Layer& layer, std::string_view part);

// The files whose names, without their endings, have `part`.
std::vector<uint32_t> FilesNamedWith(const Layer& layer, std::string_view part);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_NAME_PARTS_H_
