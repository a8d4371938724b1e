#include "services/graph/search/bm25.h"

#include <algorithm>
#include <utility>

#include "absl/container/fixed_array.h"
#include "absl/container/inlined_vector.h"
#include "services/graph/search/evidence.h"
#include "services/graph/search/sparse.h"

namespace codelore::graph {
namespace {

// The sums of so many files stay in the nearest caches.
constexpr uint32_t kFilesAtOnce = 512;

float Saturate(float evidence, float half) { return evidence / (evidence + half); }

float Presence(float evidence) { return std::min(evidence, 1.0F); }

// A word that fills the code may still name only one file.
float PathWeight(const Concept& sought, const Weights& weights) {
  return weights.path * sought.weight + weights.path_flat * sought.stress;
}

// Over the concepts, for one symbol or file.
struct Sums {
  // The weight of the query's words in the name, lowered for its other words.
  float SpeltOut(uint8_t all_name_words) const {
    return name_weight * std::min(name_words / std::max<float>(all_name_words, 1), 1.0F);
  }

  float score = 0;
  float covered = 0;
  float name_words = 0;
  float name_weight = 0;
};

struct FileSums : Sums {
  float covered_by_path = 0;
};

// Adds one concept to the sums of one file. The path is evidence for all the file's symbols. It is
// credited to the file once, and each symbol gets only what its own evidence adds.
class Credit {
 public:
  Credit(const Concept& sought, const Evidence& in_own_node, const Weights& weights)
      : sought_(sought),
        in_path_(in_own_node),
        weights_(weights),
        path_(PathEvidence(in_own_node, weights)),
        by_path_(Saturate(path_, weights.half_saturation)),
        word_weight_(sought.is_joined ? 0 : sought.weight) {}

  // `length` is the symbol's.
  void AddToSymbol(const Evidence& found, bool is_file, uint16_t length, Sums& sums) const {
    const float in_body = std::min(BodyEvidence(found, length, weights_), weights_.max_body);
    const float evidence = path_ + (FieldEvidence(found, is_file, weights_) + in_body);
    sums.score += sought_.weight * (Saturate(evidence, weights_.half_saturation) - by_path_);
    sums.covered += word_weight_ * (Presence(evidence) - Presence(path_));
    sums.name_words += sought_.is_joined ? 0 : found.name;
    sums.name_weight += sought_.weight * found.name;
  }

  void AddToFile(float in_text, uint32_t file_length, FileSums& sums) const {
    const float count = in_text + kNameInText * in_path_.signature;
    const float in_file = FileEvidence(in_text, in_path_, file_length, weights_);
    const float path_weight = PathWeight(sought_, weights_);
    sums.score += path_weight * by_path_ + weights_.text * sought_.weight_among_files *
                                               Saturate(in_file, weights_.text_half_saturation);
    sums.covered += word_weight_ * Presence(count + path_);
    sums.covered_by_path += word_weight_ * Presence(path_);
    sums.name_words += in_path_.name;
    sums.name_weight += path_weight * in_path_.name;
  }

 private:
  const Concept& sought_;
  const Evidence in_path_;
  const Weights& weights_;
  const float path_;
  const float by_path_;
  const float word_weight_;
};

// Turns sums into scores.
struct Finisher {
  float OfFile(const FileSums& sums, uint8_t name_words) const {
    return (sums.score + weights.whole_file_name * sums.SpeltOut(name_words)) *
           Blend(Share(sums.covered), weights.text_coverage_share);
  }
  float OfSymbol(const Sums& sums, uint8_t name_words, const FileSums& file) const {
    return (sums.score + weights.whole_name * sums.SpeltOut(name_words)) *
           Blend(Share(sums.covered + file.covered_by_path), weights.coverage_share);
  }
  float Share(float covered) const { return total_weight == 0 ? 1 : covered / total_weight; }

  const Weights& weights;
  float total_weight;
};

// Of the imagined symbol, whose name counts as one word, and of its file.
struct MostSums {
  Sums symbol;
  float file_score = 0;
  uint32_t symbols = 0;
};

// Credits one form to the sums of the files in `groups`, up to the file `first + sums.size()`.
// Returns the other groups.
std::span<const TermFiles::Group> AddMost(std::span<const TermFiles::Group> groups,
                                          const Concept& sought, float form_weight,
                                          const Weights& weights, uint32_t first,
                                          std::span<MostSums> sums) {
  const float weight = sought.weight;
  const float is_word = sought.is_joined ? 0 : 1;
  const float text_weight = weights.text * sought.weight_among_files;
  const float max_body = weights.max_body;
  const float half = weights.half_saturation;
  const float text_half = weights.text_half_saturation;
  auto group = groups.begin();
  for (; group != groups.end() && group->file - first < sums.size(); ++group) {
    MostSums& sum = sums[group->file - first];
    const float evidence =
        form_weight * group->most_in_fields + std::min(form_weight * group->most_in_body, max_body);
    const float name = form_weight * static_cast<float>(std::min<uint8_t>(group->name_words, 1));
    float presence = std::max(evidence, form_weight * group->in_text);
    sum.symbol.score += weight * Saturate(evidence, half);
    sum.symbol.name_words +=
        is_word * name / static_cast<float>(std::max<uint8_t>(group->name_words, 1));
    sum.symbol.name_weight += weight * name;
    sum.file_score += text_weight * Saturate(form_weight * group->in_file, text_half);
    sum.symbols += group->symbols;
    if (group->in_own_node.fields != 0) {
      Evidence own;
      own.Add(group->in_own_node, form_weight);
      const float path = PathEvidence(own, weights);
      sum.file_score +=
          PathWeight(sought, weights) * (Saturate(path, half) + weights.whole_file_name * own.name);
      presence += path + kNameInText * own.signature;
    }
    sum.symbol.covered += is_word * weight * Presence(presence);
  }
  return {group, groups.end()};
}

using SymbolEvidence = std::pair<uint32_t, Evidence>;

// Both lists are by symbol, and so is `merged`.
void MergeForm(std::span<const SymbolEvidence> earlier,
               std::span<const TermFiles::Posting> postings, float form_weight,
               std::vector<SymbolEvidence>& merged) {
  merged.clear();
  merged.reserve(earlier.size() + postings.size());
  auto next = earlier.begin();
  for (const TermFiles::Posting posting : postings) {
    const uint32_t symbol = posting.symbol;
    while (next != earlier.end() && next->first < symbol) merged.push_back(*next++);
    merged.push_back(next != earlier.end() && next->first == symbol ? *next++
                                                                    : SymbolEvidence(symbol, {}));
    merged.back().second.Add(posting.uses, form_weight);
  }
  merged.insert(merged.end(), next, earlier.end());
}

}  // namespace

LayerScorer::LayerScorer(const Snapshot& snapshot, size_t layer, std::span<const Concept> concepts,
                         const Weights& weights)
    : index_(*snapshot.layers()[layer].segment->terms),
      layer_(layer),
      concepts_(concepts),
      weights_(weights) {
  for (const Concept& sought : concepts) total_weight_ += sought.is_joined ? 0 : sought.weight;
  FindCeilings(snapshot.layers()[layer]);
}

void LayerScorer::FindCeilings(const Layer& layer) {
  std::vector<std::span<const TermFiles::Group>> unread;  // For each form of each concept.
  size_t group_count = 0;
  for (const Concept& sought : concepts_) {
    for (const Concept::Form& form : sought.forms) {
      group_count += unread.emplace_back(form.files[layer_]->groups()).size();
    }
  }
  ceilings_.reserve(std::min<size_t>(group_count, index_.file_count()));
  const Finisher finisher = {weights_, total_weight_};
  std::vector<MostSums> sums(kFilesAtOnce);
  for (uint32_t first = 0; first < index_.file_count(); first += kFilesAtOnce) {
    auto groups = unread.begin();
    for (const Concept& sought : concepts_) {
      for (const Concept::Form& form : sought.forms) {
        *groups = AddMost(*groups, sought, form.weight, weights_, first, sums);
        ++groups;
      }
    }
    const auto matches = [&](uint32_t i) { return sums[i].symbols > 0; };
    ForEachWhere(kFilesAtOnce, matches, [&](uint32_t i) {
      const MostSums sum = std::exchange(sums[i], {});
      if (!layer.Shows(first + i)) return;
      const float share = std::min(finisher.Share(sum.symbol.covered), 1.0F);
      ceilings_.push_back({first + i, sum.file_score * Blend(share, weights_.text_coverage_share),
                           (sum.symbol.score + weights_.whole_name * sum.symbol.SpeltOut(1)) *
                               Blend(share, weights_.coverage_share),
                           sum.symbols});
    });
  }
}

WordScores LayerScorer::Score(uint32_t file) const {
  const uint32_t own_node = index_.first_symbol(file);
  WordScores scores = {.symbols = std::vector<float>(index_.first_symbol(file + 1) - own_node)};
  // Asked for together, what is not in the cache arrives together.
  __builtin_prefetch(&index_.traits(own_node));
  absl::InlinedVector<std::span<const TermFiles::Posting>, 32> of_forms;
  for (const Concept& sought : concepts_) {
    for (const Concept::Form& form : sought.forms) {
      __builtin_prefetch(of_forms.emplace_back(form.files[layer_]->PostingsIn(file)).data());
    }
  }
  absl::FixedArray<Sums, 256> sums(scores.symbols.size());
  FileSums file_sums;
  std::vector<SymbolEvidence> all;
  std::vector<SymbolEvidence> merged;
  auto next_form = of_forms.begin();
  for (const Concept& sought : concepts_) {
    all.clear();
    for (const Concept::Form& form : sought.forms) {
      const std::span<const TermFiles::Posting> postings = *next_form++;
      if (postings.empty()) continue;
      MergeForm(all, postings, form.weight, merged);
      all.swap(merged);
    }
    if (all.empty()) continue;
    const Credit credit(sought, all[0].first == 0 ? all[0].second : Evidence(), weights_);
    float in_text = 0;
    for (const auto& [symbol, found] : all) {
      credit.AddToSymbol(found, /*is_file=*/symbol == 0, index_.traits(own_node + symbol).length,
                         sums[symbol]);
      in_text += TextEvidence(found);
    }
    credit.AddToFile(in_text, index_.file_length(file), file_sums);
  }
  if (file_sums.score == 0) return scores;
  const Finisher finisher = {weights_, total_weight_};
  scores.file = finisher.OfFile(file_sums, index_.traits(own_node).name_words);
  const auto matches = [&](uint32_t i) { return sums[i].score != 0; };
  ForEachWhere(sums.size(), matches, [&](uint32_t i) {
    scores.symbols[i] =
        finisher.OfSymbol(sums[i], index_.traits(own_node + i).name_words, file_sums);
  });
  return scores;
}

}  // namespace codelore::graph
