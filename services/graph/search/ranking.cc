#include "services/graph/search/ranking.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>
#include <span>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "services/graph/search/concepts.h"
#include "services/graph/search/mentions.h"
#include "services/graph/search/nodes.h"
#include "services/graph/search/scoreboard.h"
#include "services/graph/search/weights.h"

namespace codelore::graph {
namespace {

// Beyond these, more uses of a symbol and more importers of a file gain nothing.
constexpr float kMaxDoubledUses = 8;
constexpr float kMaxDoubledImporters = 8;
// What a hit keeps, above the least, of what the one before it in its file kept.
constexpr float kKeptDecay = 0.3F;

void AddNearest(std::span<const Node> nearest, const Weights& weights, Scoreboard& board) {
  absl::flat_hash_set<Node> files;
  for (size_t rank = 0; rank < nearest.size(); ++rank) {
    const File file = nearest[rank].file();
    board.AddToSymbol(nearest[rank], weights.near_symbol * weights.Reciprocal(rank));
    board.AddToFile(file, weights.near_support * weights.Reciprocal(rank));
    if (files.insert(file.node()).second) {
      board.AddToFile(file, weights.near_file * weights.Reciprocal(files.size() - 1));
    }
  }
}

// A little more than centrality can multiply a score by, for the sake of rounding.
float MaxCentrality(const Weights& weights) {
  return 1.001F * (1 + weights.use_gain * kMaxDoubledUses) *
         (1 + weights.importer_gain * kMaxDoubledImporters);
}

}  // namespace

void SortHits(std::vector<Hit>& hits) {
  std::ranges::sort(hits, [](const Hit& left, const Hit& right) {
    if (left.score != right.score) return left.score > right.score;
    return InSourceOrder(left.node, right.node);
  });
}

Ranking::Ranking(const Snapshot& snapshot, const Query& query, FindNearest find_nearest)
    : snapshot_(snapshot), weights_(WeightsFor(query)) {
  Concepts concepts = FindConcepts(snapshot, query);
  for (const Concept& found : concepts.found) {
    for (const auto& form : found.forms) {
      float& weight = term_weights_[form.term];
      weight = std::max(weight, found.weight * form.weight);
    }
  }
  board_ = std::make_unique<Scoreboard>(snapshot, std::move(concepts.found), weights_);
  const Mentions mentions = FindMentions(snapshot, query);
  for (const auto& [node, bonus] : mentions.bonuses) board_->AddToSymbol(node, bonus);
  for (const auto& [node, bonus] : mentions.file_bonuses) board_->AddToFile(node.file(), bonus);
  is_name_ = mentions.is_name;
  if (!is_name_) corrections_ = std::move(concepts.corrections);
  // Some vector is nearest even to one word of nonsense.
  if (!is_name_ && (query.word_count > 1 || !term_weights_.empty())) {
    AddNearest(find_nearest(), weights_, *board_);
  }
  board_->Close(query, is_name_);
}

Ranking::~Ranking() = default;

std::vector<Hit> Ranking::BestIn(File file, float floor, float least_kept,
                                 absl::FunctionRef<bool(Node)> wanted) const {
  const std::vector<float>& scores = board_->EntryOf(file).scores.symbols;
  std::vector<Hit> hits;
  for (uint32_t i = 0; i < scores.size(); ++i) {
    const Node node(&file.segment(), file.row().first_node + i);
    if (scores[i] == 0 || scores[i] < floor || !wanted(node)) continue;
    const float uses = IsFile(node) ? 0 : Doublings(snapshot_.CountLinksTo(node));
    const float gain = 1 + weights_.use_gain * std::min(uses, kMaxDoubledUses);
    const bool is_public = node.is_exported() || IsFile(node);
    hits.push_back({node, scores[i] * gain * (is_public ? 1 : weights_.for_unexported)});
  }
  if (hits.empty()) return hits;
  SortHits(hits);
  const float importers = Doublings(snapshot_.CountLinksTo(file.node()));
  const float gain = 1 + weights_.importer_gain * std::min(importers, kMaxDoubledImporters);
  float left = 1;
  for (Hit& hit : hits) {
    hit.score *= gain * std::lerp(is_name_ ? 1.0F : least_kept, 1.0F, left);
    left *= kKeptDecay;
  }
  return hits;
}

// Centrality is slow to find, so it is found only for nodes that it could lift among the best.
std::vector<Hit> Ranking::Best(size_t count, absl::FunctionRef<bool(Node)> wanted, float least_kept,
                               float least_score) const {
  std::vector<Hit> hits;
  if (count == 0) return hits;
  std::priority_queue<float, std::vector<float>, std::greater<>> best_scores;
  float floor = least_score;
  for (size_t rank = 0; const Scoreboard::Entry* entry = board_->At(rank, floor); ++rank) {
    for (const Hit& hit : BestIn(entry->file, floor, least_kept, wanted)) {
      hits.push_back(hit);
      best_scores.push(hit.score);
      if (best_scores.size() > count) best_scores.pop();
      if (best_scores.size() == count) floor = std::max(floor, LeastToReach(best_scores.top()));
    }
  }
  std::erase_if(hits, [&](const Hit& hit) { return hit.score < best_scores.top(); });
  SortHits(hits);
  if (hits.size() > count) hits.erase(hits.begin() + count, hits.end());
  return hits;
}

size_t Ranking::Count(size_t count, absl::FunctionRef<bool(Node)> wanted, float least_score) const {
  size_t found = 0;
  for (size_t rank = 0; const Scoreboard::Entry* entry = board_->At(rank, least_score); ++rank) {
    const std::vector<float>& scores = entry->scores.symbols;
    for (uint32_t i = 0; i < scores.size(); ++i) {
      const Node node(&entry->file.segment(), entry->file.row().first_node + i);
      if (scores[i] > 0 && scores[i] >= least_score && wanted(node) && ++found == count)
        return count;
    }
  }
  return found;
}

float Ranking::LeastToReach(float score) const { return score / MaxCentrality(weights_); }

float Ranking::ScoreOf(Node node) const {
  if (node.is_package()) return 0;
  return board_->EntryOf(node.file()).scores.symbols[node.index() - node.file().row().first_node];
}

}  // namespace codelore::graph
