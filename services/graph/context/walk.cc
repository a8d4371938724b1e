#include "services/graph/context/walk.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "lib/status/macros.h"

namespace codelore::graph {
namespace {

constexpr size_t kExpansionsPerCheck = 256;

struct Visit {
  Node node;
  size_t hop;
  bool possible;
};

// Whether each node reached so far was reached only by possible paths.
using Reached = absl::flat_hash_map<Node, bool>;

// The nodes to expand after the hops from `first` on, those on resolved paths first.
std::vector<Visit> NextLevel(const std::vector<Hop>& hops, size_t first, Reached& reached) {
  std::vector<Visit> level;
  for (const bool possible : {false, true}) {
    for (size_t i = first; i < hops.size(); ++i) {
      if (hops[i].possible != possible) continue;
      const auto [entry, is_new] = reached.try_emplace(hops[i].far, possible);
      if (!is_new && (possible || !entry->second)) continue;
      entry->second = possible;
      level.push_back({hops[i].far, i, possible});
    }
  }
  return level;
}

}  // namespace

absl::StatusOr<uint32_t> CheckDepth(uint32_t depth, uint32_t fallback) {
  if (depth <= kMaxDepth) return depth == 0 ? fallback : depth;
  return absl::InvalidArgumentError(absl::StrCat("the depth may be at most ", kMaxDepth));
}

std::vector<size_t> Trail::BestHops() const {
  absl::flat_hash_map<Node, size_t> best;
  for (size_t i = 0; i < hops.size(); ++i) {
    size_t& present = best.try_emplace(hops[i].far, i).first->second;
    if (hops[present].possible && !hops[i].possible) present = i;
  }
  for (const Node seed : seeds) best.erase(seed);
  std::vector<size_t> indexes;
  indexes.reserve(best.size());
  for (const auto& [node, index] : best) indexes.push_back(index);
  std::ranges::sort(indexes);
  return indexes;
}

std::vector<Hop> Trail::PathTo(size_t last) const {
  std::vector<Hop> path;
  for (size_t i = last; i != Hop::kFromSeed; i = hops[i].previous) path.push_back(hops[i]);
  std::ranges::reverse(path);
  return path;
}

absl::StatusOr<Trail> Walk(std::span<const Node> seeds, const WalkOptions& options,
                           absl::FunctionRef<std::vector<Edge>(Node)> edges_of,
                           const rpc::CallScope& call) {
  Trail trail{.seeds = {seeds.begin(), seeds.end()}};
  Reached reached;
  std::vector<Visit> level;
  for (const Node seed : seeds) {
    if (reached.emplace(seed, false).second) level.push_back({seed, Hop::kFromSeed, false});
  }
  size_t expansions = 0;
  for (uint32_t depth = 1; !level.empty(); ++depth) {
    const size_t first = trail.hops.size();
    const bool allows_possible = depth <= options.possible_depth;
    for (const Visit& visit : level) {
      if (++expansions % kExpansionsPerCheck == 0) RETURN_IF_ERROR(call.CheckAlive());
      if (visit.possible && !allows_possible) continue;
      for (const Edge& edge : edges_of(visit.node)) {
        const bool possible = visit.possible || edge.certainty != v1::CERTAINTY_RESOLVED;
        if (possible && !allows_possible) continue;
        trail.truncated = trail.hops.size() == options.max_hops;
        if (trail.truncated) return trail;
        const Node far = options.way == Way::kForward ? edge.to : edge.from;
        trail.hops.push_back({edge, visit.node, far, visit.hop, depth, possible});
      }
    }
    if (depth >= options.depth) break;
    level = NextLevel(trail.hops, first, reached);
  }
  return trail;
}

}  // namespace codelore::graph
