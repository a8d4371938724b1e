#include "services/graph/search/bm25.h"

#include <algorithm>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "services/graph/search/evidence.h"

namespace codelore::graph {
namespace {

constexpr float kUsualFileWords = 1200;
// The sums of so many files stay in the nearest caches.
constexpr uint32_t kFilesAtOnce = 512;

float Saturate(float evidence, float half) { return evidence / (evidence + half); }

float Presence(float evidence) { return std::min(evidence, 1.0F); }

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
        path_(weights.file_name * in_path_.name + weights.folder * in_path_.container),
        by_path_(Saturate(path_, weights.half_saturation)),
        word_weight_(sought.is_joined ? 0 : sought.weight) {}

  // `name` is as in Evidence, and the concept stands for `name_words` of the name's words.
  void AddToSymbol(float in_fields, float in_body, float name, float name_words, Sums& sums) const {
    const float evidence = path_ + (in_fields + std::min(in_body, weights_.max_body));
    sums.score += sought_.weight * (Saturate(evidence, weights_.half_saturation) - by_path_);
    sums.covered += word_weight_ * (Presence(evidence) - Presence(path_));
    sums.name_words += sought_.is_joined ? 0 : name_words;
    sums.name_weight += sought_.weight * name;
  }

  void AddToFile(float in_text, uint32_t file_length, FileSums& sums) const {
    const float count = in_text + kNameInText * in_path_.signature;
    const auto length = static_cast<float>(file_length);
    const float whole = count / Blend(length / kUsualFileWords, weights_.text_length_share);
    // A word that fills the code may still name only one file.
    const float path_weight = weights_.path * sought_.weight + weights_.path_flat * sought_.stress;
    sums.score +=
        path_weight * by_path_ + weights_.text * sought_.weight_among_files *
                                     Saturate(whole + 2 * path_, weights_.text_half_saturation);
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

// The most evidence of one concept that a symbol of one file can have.
struct MostEvidence {
  void Add(const TermFiles::Group& group, float form_weight) {
    if (group.in_own_node.fields != 0) in_own_node.Add(group.in_own_node, form_weight);
    in_fields += form_weight * group.most_in_fields;
    in_body += form_weight * group.most_in_body;
    in_text += form_weight * group.in_text;
    symbols += group.end - group.begin;
    if (group.name_words == 0) return;
    name = std::max(name, form_weight);
    share_of_name = std::max(share_of_name, form_weight / static_cast<float>(group.name_words));
  }

  Evidence in_own_node;
  float in_fields = 0;
  float in_body = 0;
  float in_text = 0;
  float name = 0;
  float share_of_name = 0;
  uint32_t symbols = 0;
};

// Of the imagined symbol, whose name counts as one word, and of its file.
struct MostSums {
  Sums symbol;
  FileSums file;
  uint32_t symbols = 0;
};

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
      weights_(weights),
      last_links_(index_.file_count(), kNoRow) {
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
  links_.reserve(group_count);
  ceilings_.reserve(std::min<size_t>(group_count, index_.file_count()));
  const Weights weights = weights_;  // A copy, which no store can change, stays in registers.
  const Finisher finisher = {weights, total_weight_};
  std::vector<MostEvidence> evidence(std::min(kFilesAtOnce, index_.file_count()));
  std::vector<MostSums> sums(evidence.size());
  std::vector<uint32_t> having;
  for (uint32_t first = 0; first < index_.file_count(); first += kFilesAtOnce) {
    const uint32_t end = std::min(first + kFilesAtOnce, index_.file_count());
    auto groups = unread.begin();
    for (size_t number = 0; number < concepts_.size(); ++number) {
      const Concept& sought = concepts_[number];
      for (size_t form = 0; form < sought.forms.size(); ++form, ++groups) {
        for (; !groups->empty() && groups->front().file < end; *groups = groups->subspan(1)) {
          const TermFiles::Group& group = groups->front();
          if (evidence[group.file - first].symbols == 0) having.push_back(group.file);
          evidence[group.file - first].Add(group, sought.forms[form].weight);
          links_.push_back({std::exchange(last_links_[group.file], links_.size()),
                            static_cast<uint16_t>(number), static_cast<uint16_t>(form), &group});
        }
      }
      for (const uint32_t file : having) {
        const MostEvidence most = std::exchange(evidence[file - first], {});
        MostSums& sum = sums[file - first];
        const Credit credit(sought, most.in_own_node, weights);
        credit.AddToSymbol(most.in_fields, most.in_body, most.name, most.share_of_name, sum.symbol);
        credit.AddToFile(most.in_text, index_.file_length(file), sum.file);
        sum.symbols += most.symbols;
      }
      having.clear();
    }
    for (uint32_t file = first; file < end; ++file) {
      if (last_links_[file] == kNoRow) continue;
      const MostSums sum = std::exchange(sums[file - first], {});
      if (!layer.Shows(file)) continue;
      const uint8_t name_words =
          sum.file.name_weight == 0 ? 1 : index_.traits(index_.first_symbol(file)).name_words;
      ceilings_.push_back({file, finisher.OfFile(sum.file, name_words),
                           finisher.OfSymbol(sum.symbol, 1, sum.file), sum.symbols});
    }
  }
}

WordScores LayerScorer::Score(uint32_t file) const {
  const uint32_t own_node = index_.first_symbol(file);
  WordScores scores = {.symbols = std::vector<float>(index_.first_symbol(file + 1) - own_node)};
  absl::InlinedVector<Link, 16> links;
  for (uint32_t link = last_links_[file]; link != kNoRow; link = links_[link].previous) {
    links.push_back(links_[link]);
  }
  std::vector<Sums> sums(scores.symbols.size());
  FileSums file_sums;
  std::vector<SymbolEvidence> all;
  std::vector<SymbolEvidence> merged;
  while (!links.empty()) {
    const uint16_t number = links.back().sought;
    all.clear();
    for (; !links.empty() && links.back().sought == number; links.pop_back()) {
      const Concept::Form& form = concepts_[number].forms[links.back().form];
      MergeForm(all, form.files[layer_]->PostingsOf(*links.back().group), form.weight, merged);
      all.swap(merged);
    }
    const Credit credit(concepts_[number], all[0].first == 0 ? all[0].second : Evidence(),
                        weights_);
    float in_text = 0;
    for (const auto& [symbol, found] : all) {
      credit.AddToSymbol(FieldEvidence(found, /*is_file=*/symbol == 0, weights_),
                         BodyEvidence(found, index_.traits(own_node + symbol).length, weights_),
                         found.name, found.name, sums[symbol]);
      in_text += TextEvidence(found);
    }
    credit.AddToFile(in_text, index_.file_length(file), file_sums);
  }
  if (file_sums.score == 0) return scores;
  const Finisher finisher = {weights_, total_weight_};
  scores.file = finisher.OfFile(file_sums, index_.traits(own_node).name_words);
  for (uint32_t i = 0; i < sums.size(); ++i) {
    if (sums[i].score == 0) continue;
    scores.symbols[i] =
        finisher.OfSymbol(sums[i], index_.traits(own_node + i).name_words, file_sums);
  }
  return scores;
}

}  // namespace codelore::graph
