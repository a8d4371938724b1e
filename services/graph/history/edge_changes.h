// How the edges of two snapshots differ, given what became of their symbols.
#ifndef CODELORE_SERVICES_GRAPH_HISTORY_EDGE_CHANGES_H_
#define CODELORE_SERVICES_GRAPH_HISTORY_EDGE_CHANGES_H_

#include <cstdint>
#include <vector>

#include "services/graph/history/comparison.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

// One edge stands for all of its kind between two nodes. Both lists are ordered by path and line.
struct EdgeChanges {
  std::vector<Edge> gained;
  std::vector<Edge> lost;
};

// `comparison` must cover every file whose record differs.
EdgeChanges CompareEdges(const Snapshot& before, const Snapshot& after,
                         const Comparison& comparison);

struct DanglingSite {
  // In the newer snapshot.
  Node caller;
  uint32_t line;
  Edge old_edge;
};

// The calls whose target was removed, renamed or moved, and that were not changed to follow it. By
// path and line.
std::vector<DanglingSite> FindDanglingCalls(const Snapshot& before, const Snapshot& after,
                                            const Comparison& comparison);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_HISTORY_EDGE_CHANGES_H_
