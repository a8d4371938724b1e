#include "services/graph/search/combiner.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "services/graph/search/sparse.h"

namespace codelore::graph {
namespace {

constexpr float kUsualDoubledWords = 10;
constexpr float kLeastForSize = 0.5F;
// Tests and documents are named after their topics far more often than code is.
constexpr float kFileAside = 0.3F;
// How many of a file's other symbols add to the score of each.
constexpr uint32_t kSupporters = 3;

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

float KindFactor(uint8_t kind, const Weights& weights) {
  switch (kind) {
    case v1::NODE_KIND_VARIABLE:
      return weights.for_variable;
    case v1::NODE_KIND_FILE:
      return weights.for_file;
    case v1::NODE_KIND_TYPE:
    case v1::NODE_KIND_INTERFACE:
      return weights.for_type;
    case v1::NODE_KIND_CLASS:
      return weights.for_class;
    default:
      return 1;
  }
}

// A stub or a wrapper of one line seldom answers a question.
float SubstanceFactor(uint16_t words, float least) {
  constexpr float kFullWords = 40;
  return least + (1 - least) * std::min(static_cast<float>(words) / kFullWords, 1.0F);
}

}  // namespace

Combiner::Combiner(const Query& query, const Weights& weights, float unit, bool is_name)
    : weights_(weights),
      least_substance_(is_name ? 1 : weights.for_stub),
      support_(is_name ? 0 : weights.support),
      is_name_(is_name) {
  for (size_t i = 0; i < kRoles; ++i) {
    const auto role = static_cast<FileRole>(i);
    roles_[i] = RoleFactor(role, query) / unit;
    file_factors_[i] = query.LeavesAside(role) ? kFileAside : 1;
  }
  for (size_t i = 0; i < kinds_.size(); ++i) kinds_[i] = KindFactor(i, weights);
  best_kind_ = std::ranges::max(kinds_);
}

float Combiner::SizeFactor(float doubled_words) const {
  return std::max(1 + weights_.size_gain * (doubled_words - kUsualDoubledWords), kLeastForSize);
}

float Combiner::Combine(const TermIndex& index, uint32_t file, WordScores& scores) const {
  const uint32_t own_node = index.first_symbol(file);
  std::array<float, 1 + kSupporters> best{};
  const auto matches = [&](uint32_t i) { return scores.symbols[i] != 0; };
  ForEachWhere(scores.symbols.size(), matches, [&](uint32_t i) {
    float& own = scores.symbols[i];
    const SymbolTraits& traits = index.traits(own_node + i);
    own *= kinds_[traits.kind] * SubstanceFactor(traits.length, least_substance_);
    float moving = own;
    for (float& place : best) {
      const float lesser = std::min(moving, place);
      place = std::max(moving, place);
      moving = lesser;
    }
  });
  // A file adds nothing to a better match inside it.
  if (!is_name_ && scores.symbols[0] < best[0]) scores.symbols[0] = 0;
  const float shared =
      file_factors_[static_cast<uint8_t>(index.traits(own_node).role)] * scores.file +
      support_ * (best[1] + best[2] + best[3]);
  const float size = SizeFactor(Doublings(index.file_length(file)));
  float highest = 0;
  ForEachWhere(scores.symbols.size(), matches, [&](uint32_t i) {
    float& score = scores.symbols[i];
    score = (score + shared) * size * roles_[static_cast<uint8_t>(index.traits(own_node + i).role)];
    highest = std::max(highest, score);
  });
  return highest;
}

float Combiner::AtMost(const TermIndex& index, const Ceiling& ceiling) const {
  const FileRole role = index.traits(index.first_symbol(ceiling.file)).role;
  const auto supporters = static_cast<float>(std::min(ceiling.matching_symbols - 1, kSupporters));
  const float sum = best_kind_ * ceiling.of_symbol * (1 + support_ * supporters) +
                    file_factors_[static_cast<uint8_t>(role)] * ceiling.of_file;
  // Any file may have a test in it.
  const float by_role = std::max(roles_[static_cast<uint8_t>(role)],
                                 roles_[static_cast<uint8_t>(std::max(role, FileRole::kTest))]);
  return sum * SizeFactor(static_cast<float>(std::bit_width(index.file_length(ceiling.file)))) *
         by_role;
}

float Combiner::AtMost(float sum_of_ceilings) const {
  return sum_of_ceilings * best_kind_ * (1 + support_ * kSupporters) *
         SizeFactor(std::numeric_limits<uint32_t>::digits) * std::ranges::max(roles_);
}

}  // namespace codelore::graph
