// The edges that questions follow. Where code means the same by a class and by its constructor,
// both have the edges of either.
#ifndef CODELORE_SERVICES_GRAPH_CONTEXT_NEIGHBOURS_H_
#define CODELORE_SERVICES_GRAPH_CONTEXT_NEIGHBOURS_H_

#include <vector>

#include "services/graph/store/snapshot.h"

namespace codelore::graph {

inline constexpr EdgeKinds kCalls = {v1::EDGE_KIND_CALLS};
inline constexpr EdgeKinds kImports = {v1::EDGE_KIND_IMPORTS};
inline constexpr EdgeKinds kInheritance = {v1::EDGE_KIND_EXTENDS, v1::EDGE_KIND_IMPLEMENTS};
inline constexpr EdgeKinds kUses = {v1::EDGE_KIND_CALLS, v1::EDGE_KIND_REFERENCES,
                                    v1::EDGE_KIND_EXTENDS, v1::EDGE_KIND_IMPLEMENTS};

// The edges of `kinds` into `node`, with the calls of a class's constructors or of a constructor's
// class. There is one edge for each site.
std::vector<Edge> EdgesInto(const Snapshot& snapshot, Node node, EdgeKinds kinds);

// The calls in `node`, and in its constructors if it is a class.
std::vector<Edge> CallsOutOf(const Snapshot& snapshot, Node node);

// Whether a node among tests is, by its names, a fixture or helper and not a test to run. This only
// orders tests: it is too rough to drop one.
bool IsTestSupport(Node node);

// An edge that no file spells out, such as from a method to one that it overrides.
Edge ImpliedEdge(Node from, Node to, v1::EdgeKind kind);

// `node`, and all that is declared in it at any depth.
std::vector<Node> WithMembers(const Snapshot& snapshot, Node node);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_CONTEXT_NEIGHBOURS_H_
