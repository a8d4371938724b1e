#include "services/graph/search/scoreboard.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace codelore::graph {
namespace {

// Far more than rounding can add to a score.
constexpr float kMargin = 1.001F;

// Most questions are settled by the files whose ceilings reach this share of the best score.
constexpr float kPromising = 0.12F;

// Positive floats are ordered like their bits. Without the last 18, each doubling has 32 steps.
constexpr int kBitsInStep = 18;
constexpr uint32_t kSteps = 512;

uint32_t StepOf(float score) {
  return std::bit_cast<uint32_t>(std::max(score, 0.0F)) >> kBitsInStep;
}
float TopOf(uint32_t step) { return std::bit_cast<float>((step + 1) << kBitsInStep); }

float SumOf(const Ceiling& ceiling) { return ceiling.of_file + ceiling.of_symbol; }

float BestOf(const Scoreboard::Entry* entry) { return entry->best; }

}  // namespace

Scoreboard::Scoreboard(const Snapshot& snapshot, std::vector<Concept> concepts,
                       const Weights& weights)
    : snapshot_(snapshot), concepts_(std::move(concepts)), weights_(weights) {
  scorers_.reserve(snapshot.layers().size());
  for (const Layer& layer : snapshot.layers()) {
    scorers_.emplace_back(snapshot, scorers_.size(), concepts_, weights);
    entry_numbers_.emplace_back(layer.segment->files.size(), kNoRow);
  }
  FindUnit();
}

void Scoreboard::FindUnit() {
  const auto consider = [&](size_t layer, const Ceiling& ceiling) {
    if (kMargin * SumOf(ceiling) < unit_) return;
    const WordScores& scores = Score(layer, ceiling.file).scores;
    unit_ = std::max(unit_, std::ranges::max(scores.symbols) + scores.file);
  };
  for (size_t layer = 0; layer < scorers_.size(); ++layer) {
    const std::span<const Ceiling> ceilings = scorers_[layer].ceilings();
    // The likeliest first, which rules out most others.
    if (!ceilings.empty()) consider(layer, std::ranges::max(ceilings, {}, SumOf));
    for (const Ceiling& ceiling : ceilings) consider(layer, ceiling);
  }
  if (unit_ == 0) unit_ = 1;
}

Scoreboard::Entry& Scoreboard::Score(size_t layer, uint32_t file) {
  uint32_t& number = entry_numbers_[layer][file];
  if (number != kNoRow) return entries_[number];
  number = entries_.size();
  Entry& entry = entries_.emplace_back(File(snapshot_.layers()[layer].segment.get(), file),
                                       scorers_[layer].Score(file));
  if (combiner_) Enqueue(entry);
  return entry;
}

Scoreboard::Entry& Scoreboard::Score(File file) {
  size_t layer = 0;
  while (snapshot_.layers()[layer].segment.get() != &file.segment()) ++layer;
  return Score(layer, file.index());
}

void Scoreboard::AddToSymbol(Node node, float share) {
  WordScores& scores = Score(node.file()).scores;
  scores.symbols[node.index() - node.file().row().first_node] += share * unit_;
  scores.file = std::max(scores.file, std::numeric_limits<float>::min());
}

void Scoreboard::AddToFile(File file, float share) { Score(file).scores.file += share * unit_; }

void Scoreboard::Close(const Query& query, bool is_name) {
  combiner_.emplace(query, weights_, unit_, is_name);
  for (Entry& entry : entries_) Enqueue(entry);
  AddProspects();
}

void Scoreboard::Enqueue(Entry& entry) {
  if (entry.scores.file == 0) return;
  entry.best = combiner_->Combine(*entry.file.segment().terms, entry.file.index(), entry.scores);
  waiting_.push_back(&entry);
  std::ranges::push_heap(waiting_, {}, BestOf);
}

// Each prospect is rounded up to the top of its step, so that counting sorts them.
void Scoreboard::AddProspects() {
  const float most_sum = std::exchange(least_sum_, std::isinf(least_sum_) ? kPromising * unit_ : 0);
  std::vector<Prospect> unordered = std::move(prospects_);
  for (uint32_t layer = 0; layer < scorers_.size(); ++layer) {
    const TermIndex& index = *snapshot_.layers()[layer].segment->terms;
    for (const Ceiling& ceiling : scorers_[layer].ceilings()) {
      if (SumOf(ceiling) < least_sum_ || SumOf(ceiling) >= most_sum) continue;
      unordered.push_back({kMargin * combiner_->AtMost(index, ceiling), layer, ceiling.file});
    }
  }
  uint32_t highest = kSteps - 1;
  for (const Prospect& prospect : unordered) highest = std::max(highest, StepOf(prospect.at_most));
  const uint32_t lowest = highest - (kSteps - 1);
  const auto step_of = [&](const Prospect& prospect) {
    return std::max(StepOf(prospect.at_most), lowest);
  };
  std::array<uint32_t, kSteps> ends{};
  for (const Prospect& prospect : unordered) ++ends[step_of(prospect) - lowest];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  prospects_ = std::vector<Prospect>(unordered.size());
  for (const Prospect& prospect : unordered) {
    const uint32_t step = step_of(prospect);
    prospects_[--ends[step - lowest]] = {TopOf(step), prospect.layer, prospect.file};
  }
}

const Scoreboard::Entry* Scoreboard::At(size_t rank, float floor) {
  while (ranked_.size() <= rank) {
    constexpr float kNone = -1;
    const float waiting = waiting_.empty() ? kNone : waiting_[0]->best;
    const float prospect = prospects_.empty() ? kNone : prospects_.back().at_most;
    const float other = least_sum_ == 0 ? kNone : kMargin * combiner_->AtMost(least_sum_);
    if (std::max({waiting, prospect, other}) < std::max(floor, 0.0F)) return nullptr;
    if (other > std::max(waiting, prospect)) {
      AddProspects();
    } else if (prospect > waiting) {
      Score(prospects_.back().layer, prospects_.back().file);
      prospects_.pop_back();
    } else {
      std::ranges::pop_heap(waiting_, {}, BestOf);
      ranked_.push_back(waiting_.back());
      waiting_.pop_back();
    }
  }
  return ranked_[rank]->best >= floor ? ranked_[rank] : nullptr;
}

const Scoreboard::Entry& Scoreboard::EntryOf(File file) { return Score(file); }

}  // namespace codelore::graph
