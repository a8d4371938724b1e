#include "services/graph/search/bm25.h"

#include <algorithm>

namespace codelore::graph {
namespace {

// Evidence, in units of one use in a body of usual length.
constexpr float kName = 5;
constexpr float kContainer = 1.5F;
constexpr float kSignature = 0.4F;
constexpr float kDocstring = 1.2F;
constexpr float kFileName = 2;
constexpr float kFolder = 1.2F;
constexpr float kMaxBody = 3.5F;

constexpr float kHalfSaturation = 2.5F;
constexpr float kUsualSymbolWords = 80;
constexpr float kUsualFileWords = 1200;
constexpr float kWholeNameShare = 0.3F;
// How much of a score depends on having all the words, and not some of them strongly.
constexpr float kCoverageShare = 0.5F;

float Saturate(float evidence) { return evidence / (evidence + kHalfSaturation); }

float Presence(float evidence) { return std::min(evidence, 1.0F); }

float LengthFactor(uint32_t words, float usual) {
  return 0.5F + 0.5F * static_cast<float>(words) / usual;
}

// One concept in one symbol, over all the concept's forms.
struct Evidence {
  uint32_t symbol;
  float name = 0;  // From 0 to 1, like `container`.
  float container = 0;
  float prose = 0;
  float count = 0;
};

std::vector<Evidence> GatherEvidence(const Concept& sought, size_t layer) {
  std::vector<Evidence> all;
  std::vector<Evidence> merged;
  for (const Concept::Form& form : sought.forms) {
    merged.clear();
    merged.reserve(all.size() + form.postings[layer].size());
    auto next = all.begin();
    for (const auto [symbol, uses] : form.postings[layer]) {
      while (next != all.end() && next->symbol < symbol) merged.push_back(*next++);
      Evidence found = next != all.end() && next->symbol == symbol ? *next++ : Evidence{symbol};
      const auto in = [&](Field field) { return (uses.fields & field) != 0 ? form.weight : 0; };
      found.name = std::max(found.name, in(kInName));
      found.container = std::max(found.container, in(kInContainer));
      found.prose =
          std::max(found.prose, kSignature * in(kInSignature) + kDocstring * in(kInDocstring));
      found.count += form.weight * static_cast<float>(uses.count);
      merged.push_back(found);
    }
    merged.insert(merged.end(), next, all.end());
    all.swap(merged);
  }
  return all;
}

class Scorer {
 public:
  Scorer(const TermIndex& index, float file_share)
      : index_(index),
        file_share_(file_share),
        symbols_(index.symbol_count()),
        files_(index.file_count()),
        is_touched_(index.file_count()) {}

  void Add(const Concept& sought, std::span<const Evidence> all) {
    if (!sought.is_joined) total_weight_ += sought.weight;
    while (!all.empty()) {
      const uint32_t file = index_.file_of(all[0].symbol);
      size_t size = 1;
      while (size < all.size() && all[size].symbol < index_.first_symbol(file + 1)) ++size;
      AddFile(sought, file, all.first(size));
      all = all.subspan(size);
    }
  }

  std::vector<float> Finish() const {
    std::vector<float> scores(symbols_.size());
    for (uint32_t file = 0; file < files_.size(); ++file) {
      if (!is_touched_[file]) continue;
      for (uint32_t i = index_.first_symbol(file); i < index_.first_symbol(file + 1); ++i) {
        if (symbols_[i].score > 0) scores[i] = Total(symbols_[i], files_[file], index_.traits(i));
      }
    }
    return scores;
  }

 private:
  struct Sums {
    float score = 0;
    float covered = 0;
    float name_words = 0;
    float name_weight = 0;
  };

  float Total(const Sums& own, const Sums& file, const SymbolTraits& traits) const {
    const float spelt_out = std::min(own.name_words / std::max<float>(traits.name_words, 1), 1.0F);
    const float coverage = total_weight_ == 0 ? 1 : (own.covered + file.covered) / total_weight_;
    return (own.score + kWholeNameShare * spelt_out * own.name_weight + file.score) *
           (1 - kCoverageShare + kCoverageShare * coverage);
  }

  // The path is evidence for all the file's symbols. It is credited to the file once, and each
  // symbol gets only what its own evidence adds.
  void AddFile(const Concept& sought, uint32_t file, std::span<const Evidence> all) {
    is_touched_[file] = true;
    const uint32_t own_node = index_.first_symbol(file);
    const float path =
        all[0].symbol == own_node ? kFileName * all[0].name + kFolder * all[0].container : 0;
    float count = 0;
    for (const Evidence& found : all) {
      const float body =
          found.count / LengthFactor(index_.traits(found.symbol).length, kUsualSymbolWords);
      const float container = found.symbol == own_node ? 0.1F : kContainer;
      const float own =
          kName * found.name + container * found.container + found.prose + std::min(body, kMaxBody);
      Sums& sums = symbols_[found.symbol];
      sums.score += sought.weight * (Saturate(own + path) - Saturate(path));
      if (!sought.is_joined) {
        sums.covered += sought.weight * (Presence(own + path) - Presence(path));
        sums.name_words += found.name;
      }
      sums.name_weight += sought.weight * found.name;
      count += found.count + 2 * found.name;
    }
    const float whole = count / LengthFactor(index_.file_length(file), kUsualFileWords);
    if (!sought.is_joined) files_[file].covered += sought.weight * Presence(path);
    files_[file].score +=
        sought.weight * (Saturate(path) + file_share_ * Saturate(whole + 2 * path));
  }

  const TermIndex& index_;
  const float file_share_;
  std::vector<Sums> symbols_;
  std::vector<Sums> files_;
  std::vector<bool> is_touched_;  // For each file.
  float total_weight_ = 0;
};

}  // namespace

std::vector<float> ScoreSymbols(const TermIndex& index, size_t layer,
                                std::span<const Concept> concepts, float file_share) {
  Scorer scorer(index, file_share);
  for (const Concept& sought : concepts) scorer.Add(sought, GatherEvidence(sought, layer));
  return scorer.Finish();
}

}  // namespace codelore::graph
