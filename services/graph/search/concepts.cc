#include "services/graph/search/concepts.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "absl/strings/ascii.h"
#include "lib/text/words.h"
#include "services/graph/search/name_parts.h"
#include "services/graph/search/vocabulary.h"
#include "services/graph/search/weights.h"

namespace codelore::graph {
namespace {

constexpr size_t kMinPartBytes = 4;
constexpr size_t kMinCorrectedBytes = 5;
constexpr size_t kMaxCorrectedBytes = 24;
constexpr float kCorrectionWeight = 0.8F;

struct Counts {
  void Remove(size_t symbols_of_file) {
    symbols -= symbols_of_file;
    files -= symbols_of_file > 0 ? 1 : 0;
  }

  size_t symbols = 0;
  size_t files = 0;
};

// Counts what is visible as all that the layers have, less what they hide.
class Census {
 public:
  explicit Census(const Snapshot& snapshot) {
    for (const Layer& layer : snapshot.layers()) {
      const TermIndex& index = *layer.segment->terms;
      const auto size_of = [&](uint32_t file) {
        return index.first_symbol(file + 1) - index.first_symbol(file);
      };
      all_.symbols += index.symbol_count();
      for (uint32_t file = 0; file < index.file_count(); ++file)
        all_.files += size_of(file) > 0 ? 1 : 0;
      std::vector<uint32_t>& hidden = hidden_.emplace_back();
      for (auto flag = layer.hidden.begin();
           (flag = std::find(flag, layer.hidden.end(), true)) != layer.hidden.end(); ++flag) {
        hidden.push_back(flag - layer.hidden.begin());
        all_.Remove(size_of(hidden.back()));
      }
    }
  }

  const Counts& all() const { return all_; }

  Counts Having(const Concept::Form& form) const {
    Counts counts;
    for (size_t layer = 0; layer < hidden_.size(); ++layer) {
      const TermFiles& files = *form.files[layer];
      counts.symbols += files.posting_count();
      counts.files += files.groups().size();
      for (const uint32_t file : hidden_[layer]) counts.Remove(files.PostingsIn(file).size());
    }
    return counts;
  }

 private:
  Counts all_;
  std::vector<std::vector<uint32_t>> hidden_;  // For each layer.
};

Concept::Form ReadForm(const Snapshot& snapshot, Term term, float weight, const Weights& weights) {
  Concept::Form form{term, weight};
  for (const Layer& layer : snapshot.layers())
    form.files.push_back(TermFiles::Of(layer, term, weights));
  return form;
}

// How many visible symbols have a term that is unlikely to be there at all.
size_t Frequency(const Snapshot& snapshot, Term term) {
  size_t count = 0;
  for (const Layer& layer : snapshot.layers()) {
    const TermIndex& index = *layer.segment->terms;
    for (const auto& posting : index.Postings(term))
      count += layer.Shows(index.file_of(posting.symbol)) ? 1 : 0;
  }
  return count;
}

// The first letter is seldom the wrong one, and changing it mostly gives an unrelated word.
std::vector<std::string> OneEditAway(const std::string& word) {
  std::vector<std::string> edited;
  for (size_t i = 1; i < word.size(); ++i) {
    std::string& swapped = edited.emplace_back(word);
    std::swap(swapped[i - 1], swapped[i]);
    edited.emplace_back(word).erase(i, 1);
  }
  for (size_t i = 1; i <= word.size(); ++i) {
    for (char letter = 'a'; letter <= 'z'; ++letter) {
      edited.emplace_back(word).insert(i, 1, letter);
      if (i < word.size()) edited.emplace_back(word)[i] = letter;
    }
  }
  return edited;
}

// The commonest word of the snapshot that is one typing error from `word`, or "".
std::string Correct(const Snapshot& snapshot, const std::string& word) {
  if (word.size() < kMinCorrectedBytes || word.size() > kMaxCorrectedBytes ||
      !std::ranges::all_of(word, absl::ascii_islower)) {
    return "";
  }
  std::string best;
  size_t best_frequency = 0;
  for (std::string& edited : OneEditAway(word)) {
    const size_t frequency = Frequency(snapshot, TermOf(edited));
    if (frequency <= best_frequency) continue;
    best = std::move(edited);
    best_frequency = frequency;
  }
  return best;
}

float Rarity(size_t having, size_t all) {
  const auto frequency = static_cast<float>(having);
  return std::log(1 + (static_cast<float>(all) - frequency + 0.5F) / (frequency + 0.5F));
}

// The rarity of the first form that occurs is the concept's. A commoner form counts for less.
void Weigh(const Census& census, Concept& found) {
  const Counts& visible = census.all();
  float own = 0;
  for (Concept::Form& form : std::exchange(found.forms, {})) {
    const Counts having = census.Having(form);
    if (having.symbols == 0) continue;
    const float rarity = Rarity(having.symbols, visible.symbols);
    if (found.forms.empty()) {
      own = rarity;
      found.weight = found.stress * own;
      found.weight_among_files =
          found.stress * std::midpoint(own, Rarity(having.files, visible.files));
    }
    form.weight *= std::min(rarity / own, 1.0F);
    found.forms.push_back(std::move(form));
  }
}

// Files are often named without a mark between the words, as "urldispatcher.py" is.
Concept::Form ReadFileNames(const Snapshot& snapshot, const Query::Word& word,
                            const Weights& weights) {
  Concept::Form form{word.term, weights.part_of_file_name};
  const std::string_view stem = Stem(word.text);
  for (const Layer& layer : snapshot.layers()) {
    const TermIndex& index = *layer.segment->terms;
    std::vector<TermIndex::Posting> postings;
    if (stem.size() >= kMinPartBytes) {
      for (const uint32_t file : FilesNamedWith(layer, stem)) {
        postings.push_back({index.first_symbol(file), {.fields = kInName}});
      }
    }
    form.files.push_back(std::make_shared<TermFiles>(index, postings, weights));
  }
  return form;
}

}  // namespace

Concepts FindConcepts(const Snapshot& snapshot, const Query& query) {
  const Weights& weights = WeightsFor(query);
  const Census census(snapshot);
  Concepts concepts;
  float by_place = 1;
  for (const Query::Word& word : query.words) {
    const float uses =
        word.in_title * weights.title + word.in_prose + word.in_code * weights.code_line;
    Concept found{.stress = uses > 1 ? 1 + weights.repeats * std::log(uses) : uses,
                  .is_joined = word.is_joined};
    found.stress *= by_place;
    if (!word.is_joined) by_place *= weights.later_word;
    found.forms.push_back(ReadForm(snapshot, word.term, 1, weights));
    if (weights.variants > 0) {
      for (const auto [term, weight] : VariantsOf(word.term)) {
        found.forms.push_back(ReadForm(snapshot, term, weight * weights.variants, weights));
      }
    }
    Weigh(census, found);
    if (found.forms.empty() && !word.is_joined && !query.is_long() && WordWeight(word.text) == 1) {
      const std::string& correct = concepts.corrections[word.text] = Correct(snapshot, word.text);
      if (correct.empty()) continue;
      found.forms.push_back(ReadForm(snapshot, TermOf(correct), kCorrectionWeight, weights));
      Weigh(census, found);
    }
    if (found.forms.empty()) continue;
    if (!word.is_joined) {
      found.forms.push_back(ReadFileNames(snapshot, word, weights));
    }
    concepts.found.push_back(std::move(found));
  }
  std::ranges::stable_sort(concepts.found, std::greater(), &Concept::weight);
  concepts.found.resize(std::min(concepts.found.size(), static_cast<size_t>(weights.max_words)));
  return concepts;
}

}  // namespace codelore::graph
