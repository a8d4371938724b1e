#include "services/graph/context/entries.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "services/graph/context/neighbours.h"
#include "services/graph/search/nodes.h"
#include "services/graph/search/weights.h"

namespace codelore::graph {
namespace {

constexpr size_t kCandidates = 80;
constexpr size_t kMaxEntries = 20;
constexpr float kSameName = 0.88F;
constexpr float kWeakestShare = 0.35F;
// A test or document is an entry if it matches this much better than any code does.
constexpr float kAsideLead = 1.5F;

std::vector<Hit> Candidates(const Query& query, const Ranking& ranking,
                            absl::FunctionRef<bool(Node)> wanted) {
  const auto is_main = [&](Node node) { return !query.LeavesAside(RoleOf(node)) && wanted(node); };
  const auto is_aside = [&](Node node) { return query.LeavesAside(RoleOf(node)) && wanted(node); };
  std::vector<Hit> hits = ranking.Best(kCandidates, is_main, WeightsFor(query).kept_in_entries);
  const float to_beat = hits.empty() ? 0 : kAsideLead * hits[0].score;
  for (const Hit& hit : ranking.Best(kMaxEntries, is_aside, 1, ranking.LeastToReach(to_beat))) {
    if (hit.score > to_beat) hits.push_back(hit);
  }
  return hits;
}

// Each hit gains a share of its best neighbour's score, and at most that share of its own.
void AddNeighbourScores(const Snapshot& snapshot, float share, std::vector<Hit>& hits) {
  absl::flat_hash_map<Node, size_t> indexes;
  for (size_t i = 0; i < hits.size(); ++i) indexes[hits[i].node] = i;
  std::vector<float> support(hits.size());
  for (size_t i = 0; i < hits.size(); ++i) {
    for (const Edge& edge : CallsOutOf(snapshot, hits[i].node)) {
      const auto callee = indexes.find(edge.to);
      if (callee == indexes.end() || callee->second == i || edge.origin == Edge::Origin::kGuess) {
        continue;
      }
      support[i] = std::max(support[i], hits[callee->second].score);
      support[callee->second] = std::max(support[callee->second], hits[i].score);
    }
  }
  for (size_t i = 0; i < hits.size(); ++i) {
    hits[i].score += share * std::min(support[i], hits[i].score);
  }
}

}  // namespace

std::vector<Hit> ChooseEntries(const Snapshot& snapshot, const Query& query, const Ranking& ranking,
                               absl::FunctionRef<bool(Node)> wanted) {
  std::vector<Hit> hits = Candidates(query, ranking, wanted);
  if (hits.empty()) return hits;
  AddNeighbourScores(snapshot, WeightsFor(query).neighbour, hits);
  SortHits(hits);
  const float weakest = kWeakestShare * std::min(hits[0].score, 1.0F);

  absl::flat_hash_set<std::string_view> paths;
  absl::flat_hash_map<std::string_view, float> name_factors;
  for (Hit& hit : hits) {
    float& name_factor = name_factors.try_emplace(hit.node.name(), 1).first->second;
    hit.score *= std::exchange(name_factor, name_factor * kSameName);
    // A file adds nothing to a better match inside it.
    if (!paths.insert(hit.node.path()).second && IsFile(hit.node)) hit.score = 0;
  }
  std::erase_if(hits, [&](const Hit& hit) { return hit.score < weakest; });
  SortHits(hits);
  if (hits.size() > kMaxEntries) hits.erase(hits.begin() + kMaxEntries, hits.end());
  return hits;
}

}  // namespace codelore::graph
