// Turns an exported graph back into the files that a snapshot is made of.
#ifndef CODELORE_SERVICES_GRAPH_HISTORY_IMPORTED_FILES_H_
#define CODELORE_SERVICES_GRAPH_HISTORY_IMPORTED_FILES_H_

#include <span>
#include <vector>

#include "proto/v1/code.pb.h"
#include "proto/v1/history.pb.h"

namespace codelore::graph {

// The nodes must be in export order, and each edge must join two of them. A path with no file node
// gets one. Possible calls become plain links. Edges that start at a package are left out, and a
// call that states no certainty counts as possible.
std::vector<v1::FileGraph> ToFileGraphs(std::span<const v1::ExportedNode> nodes,
                                        std::span<const v1::ExportedEdge> edges);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_HISTORY_IMPORTED_FILES_H_
