#include "services/graph/search/ranking.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <queue>
#include <span>

#include "services/graph/search/bm25.h"
#include "services/graph/search/concepts.h"
#include "services/graph/search/mentions.h"

namespace codelore::graph {
namespace {

constexpr float kFileShareInQuestion = 0.25F;
constexpr float kFileShareInReport = 0.6F;
constexpr float kGainPerDoubledUse = 0.025F;
constexpr float kMaxCentrality = 1.2F;

float RoleFactor(FileRole role, const Query& query) {
  switch (role) {
    case FileRole::kSource:
      return 1;
    case FileRole::kExample:
      return 0.6F;
    case FileRole::kTest:
      return query.wants_tests ? 0.9F : 0.5F;
    case FileRole::kText:
      return 0.7F;
    case FileRole::kDocument:
      return query.wants_documents ? 1.3F : 0.55F;
    case FileRole::kVendored:
      return 0.45F;
    case FileRole::kBulk:
      return 0.3F;
  }
  return 1;
}

float KindFactor(uint8_t kind) {
  switch (kind) {
    case v1::NODE_KIND_VARIABLE:
      return 0.7F;
    case v1::NODE_KIND_FILE:
      return 0.7F;
    case v1::NODE_KIND_TYPE:
    case v1::NODE_KIND_INTERFACE:
      return 0.85F;
    default:
      return 1;
  }
}

// A stub or a wrapper of one line seldom answers a question.
float SubstanceFactor(uint16_t words) {
  constexpr float kFullWords = 40;
  return 0.82F + 0.18F * std::min(static_cast<float>(words) / kFullWords, 1.0F);
}

// Floats that are not negative order as their bits do, and integers compare several times faster.
float Highest(std::span<const float> scores) {
  int32_t highest = 0;
  for (const float score : scores) highest = std::max(highest, std::bit_cast<int32_t>(score));
  return std::bit_cast<float>(highest);
}

float Centrality(const Snapshot& snapshot, Node node) {
  const auto uses = static_cast<float>(snapshot.CountLinksTo(node));
  return std::min(1 + kGainPerDoubledUse * std::log2(1 + uses), kMaxCentrality);
}

}  // namespace

void SortHits(std::vector<Hit>& hits) {
  std::ranges::sort(hits, [](const Hit& left, const Hit& right) {
    if (left.score != right.score) return left.score > right.score;
    return InSourceOrder(left.node, right.node);
  });
}

Ranking::Ranking(const Snapshot& snapshot, const Query& query) : snapshot_(snapshot) {
  Concepts concepts = FindConcepts(snapshot, query);
  for (const Concept& found : concepts.found) {
    for (const auto& form : found.forms) term_weights_[form.term] += found.weight * form.weight;
  }
  const float file_share = query.is_long() ? kFileShareInReport : kFileShareInQuestion;
  float best = 0;
  for (const Layer& layer : snapshot.layers()) {
    scores_.push_back(
        ScoreSymbols(*layer.segment->terms, scores_.size(), concepts.found, file_share));
    best = std::max(best, Highest(scores_.back()));
  }
  if (best == 0) best = 1;

  const Mentions mentions = FindMentions(snapshot, query);
  for (const auto& [node, bonus] : mentions.bonuses) {
    scores_[LayerOf(node)][node.index()] += bonus * best;
  }
  if (!mentions.is_name) corrections_ = std::move(concepts.corrections);

  // Tables keep the loop over all symbols free of branches, which would be mispredicted.
  std::array<float, 256> role_factors;
  std::array<float, 256> kind_factors;
  for (size_t i = 0; i < role_factors.size(); ++i) {
    role_factors[i] = RoleFactor(static_cast<FileRole>(i), query) / best;
    kind_factors[i] = KindFactor(i);
  }
  for (size_t layer = 0; layer < scores_.size(); ++layer) {
    const TermIndex& index = *snapshot.layers()[layer].segment->terms;
    const std::span<float> scores = scores_[layer];
    for (uint32_t symbol = 0; symbol < scores.size(); ++symbol) {
      const SymbolTraits& traits = index.traits(symbol);
      scores[symbol] *= role_factors[static_cast<uint8_t>(traits.role)] * kind_factors[traits.kind];
      if (!mentions.is_name) scores[symbol] *= SubstanceFactor(traits.length);
    }
  }
}

// Centrality is slow to find, so it is found only for nodes that it could lift among the best.
std::vector<Hit> Ranking::Best(size_t count, absl::FunctionRef<bool(Node)> wanted) const {
  std::vector<Hit> hits;
  std::priority_queue<float, std::vector<float>, std::greater<>> best_scores;
  float floor = 0;
  for (size_t layer = 0; layer < scores_.size(); ++layer) {
    const std::span<const float> scores = scores_[layer];
    for (uint32_t symbol = 0; symbol < scores.size(); ++symbol) {
      const float score = scores[symbol];
      if (score <= floor) continue;
      const Node node(snapshot_.layers()[layer].segment.get(), symbol);
      if (!wanted(node)) continue;
      hits.push_back({node, score});
      best_scores.push(score);
      if (best_scores.size() <= count) continue;
      best_scores.pop();
      floor = best_scores.top() / kMaxCentrality;
    }
  }
  std::erase_if(hits, [&](const Hit& hit) { return hit.score <= floor; });
  for (Hit& hit : hits) hit.score *= Centrality(snapshot_, hit.node);
  SortHits(hits);
  if (hits.size() > count) hits.erase(hits.begin() + count, hits.end());
  return hits;
}

float Ranking::ScoreOf(Node node) const {
  // Unlike is_package(), this does not fetch the node's row.
  return node.index() >= node.segment().first_package ? 0 : scores_[LayerOf(node)][node.index()];
}

size_t Ranking::LayerOf(Node node) const {
  size_t layer = 0;
  while (snapshot_.layers()[layer].segment.get() != &node.segment()) ++layer;
  return layer;
}

}  // namespace codelore::graph
