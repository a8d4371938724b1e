// Breadth-first traversal of a snapshot, with limits and cancellation.
#ifndef CODELORE_SERVICES_GRAPH_CONTEXT_WALK_H_
#define CODELORE_SERVICES_GRAPH_CONTEXT_WALK_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "lib/rpc/call_scope.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

inline constexpr uint32_t kMaxDepth = 20;

// `depth`, or `fallback` for 0. INVALID_ARGUMENT above kMaxDepth.
absl::StatusOr<uint32_t> CheckDepth(uint32_t depth, uint32_t fallback);

enum class Way { kForward, kBackward };

struct WalkOptions {
  Way way = Way::kForward;
  uint32_t depth = 1;
  // Beyond this depth, only resolved paths go on.
  uint32_t possible_depth = kMaxDepth;
  size_t max_hops = 200'000;
};

// One edge, followed from `near` to `far`.
struct Hop {
  static constexpr size_t kFromSeed = SIZE_MAX;

  Edge edge;
  Node near;
  Node far;
  size_t previous;  // The hop that led to `near`.
  uint32_t depth;
  bool possible;  // This edge or one before it is not resolved.
};

struct Trail {
  // For each node reached that is no seed, in the order of `hops`, the index of its best hop: the
  // first resolved one, or else the first.
  std::vector<size_t> BestHops() const;
  // The hops from a seed up to and including `last`.
  std::vector<Hop> PathTo(size_t last) const;

  std::vector<Node> seeds;
  // Every edge seen, nearest first.
  std::vector<Hop> hops;
  bool truncated = false;
};

// `edges_of` gives the edges that leave a node in the walk's direction. A node is expanded when
// first reached, and once more if a resolved path reaches it after a possible one.
absl::StatusOr<Trail> Walk(std::span<const Node> seeds, const WalkOptions& options,
                           absl::FunctionRef<std::vector<Edge>(Node)> edges_of,
                           const rpc::CallScope& call);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_CONTEXT_WALK_H_
