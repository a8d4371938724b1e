#include "services/graph/context/entries.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "services/graph/context/neighbours.h"
#include "services/graph/search/nodes.h"

namespace codelore::graph {
namespace {

constexpr size_t kCandidates = 80;
constexpr size_t kMaxEntries = 20;
constexpr float kNeighbourShare = 0.15F;
constexpr float kSameFileInQuestion = 0.95F;
constexpr float kSameFileInReport = 0.85F;
constexpr float kSameName = 0.88F;
constexpr float kWeakestShare = 0.4F;
// A test or document is an entry if it matches this much better than any code does.
constexpr float kAsideLead = 1.5F;

std::vector<Hit> Candidates(const Query& query, const Ranking& ranking) {
  const auto is_aside = [&](Node node) {
    return (RoleOf(node) == FileRole::kTest && !query.wants_tests) ||
           (RoleOf(node) == FileRole::kDocument && !query.wants_documents);
  };
  std::vector<Hit> hits = ranking.Best(kCandidates, std::not_fn(is_aside));
  const float best = hits.empty() ? 0 : hits[0].score;
  for (const Hit& hit : ranking.Best(kMaxEntries, is_aside)) {
    if (hit.score > kAsideLead * best) hits.push_back(hit);
  }
  return hits;
}

// Each hit gains a share of its best neighbour's score, and at most that share of its own.
void AddNeighbourScores(const Snapshot& snapshot, std::vector<Hit>& hits) {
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
    hits[i].score += kNeighbourShare * std::min(support[i], hits[i].score);
  }
}

}  // namespace

std::vector<Hit> ChooseEntries(const Snapshot& snapshot, const Query& query,
                               const Ranking& ranking) {
  std::vector<Hit> hits = Candidates(query, ranking);
  if (hits.empty()) return hits;
  AddNeighbourScores(snapshot, hits);
  SortHits(hits);
  const float weakest = kWeakestShare * std::min(hits[0].score, 1.0F);

  absl::flat_hash_map<std::string_view, float> factors;
  absl::flat_hash_map<std::string_view, float> name_factors;
  for (Hit& hit : hits) {
    float& name_factor = name_factors.try_emplace(hit.node.name(), 1).first->second;
    hit.score *= std::exchange(name_factor, name_factor * kSameName);
    const auto [factor, is_first] = factors.try_emplace(hit.node.path(), 1);
    // A file adds nothing to a better match inside it.
    hit.score *= IsFile(hit.node) && !is_first ? 0 : factor->second;
    factor->second *= query.is_long() ? kSameFileInReport : kSameFileInQuestion;
  }
  std::erase_if(hits, [&](const Hit& hit) { return hit.score < weakest; });
  SortHits(hits);
  if (hits.size() > kMaxEntries) hits.erase(hits.begin() + kMaxEntries, hits.end());
  return hits;
}

}  // namespace codelore::graph
