// What every question needs to know of a node, and how answers describe one.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_NODES_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_NODES_H_

#include <cstddef>

#include "proto/v1/graph.pb.h"
#include "services/graph/search/file_role.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

// A package counts as vendored.
FileRole RoleOf(Node node);

bool IsFile(Node node);
bool IsType(Node node);

// Without details.
v1::Node Summarize(Node node);
v1::Node Describe(const Snapshot& snapshot, Node node);

// The indexes that a window covers among `size` items.
struct Range {
  Range(const v1::Window& window, size_t size);

  bool Has(size_t index) const { return index >= begin && index < end; }

  size_t begin;
  size_t end;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_NODES_H_
