#include "services/graph/search/concepts.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "absl/strings/ascii.h"
#include "services/graph/search/vocabulary.h"

namespace codelore::graph {
namespace {

constexpr size_t kMaxConcepts = 60;
constexpr size_t kMinCorrectedBytes = 5;
constexpr size_t kMaxCorrectedBytes = 24;
constexpr float kCorrectionWeight = 0.8F;

size_t CountVisibleSymbols(const Snapshot& snapshot) {
  size_t count = 0;
  for (const Layer& layer : snapshot.layers()) {
    const TermIndex& index = *layer.segment->terms;
    for (uint32_t file = 0; file < index.file_count(); ++file) {
      if (layer.Shows(file)) count += index.first_symbol(file + 1) - index.first_symbol(file);
    }
  }
  return count;
}

Concept::Form ReadForm(const Snapshot& snapshot, Term term, float weight) {
  Concept::Form form{term, weight};
  for (const Layer& layer : snapshot.layers()) {
    const TermIndex& index = *layer.segment->terms;
    std::erase_if(form.postings.emplace_back(index.Postings(term)),
                  [&](const auto& posting) { return !layer.Shows(index.file_of(posting.symbol)); });
  }
  return form;
}

size_t Frequency(const Concept::Form& form) {
  size_t count = 0;
  for (const auto& postings : form.postings) count += postings.size();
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
    const size_t frequency = Frequency(ReadForm(snapshot, TermOf(edited), 1));
    if (frequency <= best_frequency) continue;
    best = std::move(edited);
    best_frequency = frequency;
  }
  return best;
}

// The rarity of the first form that occurs is the concept's. A commoner form counts for less.
void Weigh(Concept& found, size_t symbols) {
  std::erase_if(found.forms, [](const Concept::Form& form) { return Frequency(form) == 0; });
  if (found.forms.empty()) return;
  const auto rarity = [&](const Concept::Form& form) {
    const auto frequency = static_cast<float>(Frequency(form));
    return std::log(1 + (static_cast<float>(symbols) - frequency + 0.5F) / (frequency + 0.5F));
  };
  const float own = rarity(found.forms[0]);
  for (Concept::Form& form : found.forms) form.weight *= std::min(rarity(form) / own, 1.0F);
  found.weight *= own;
}

}  // namespace

Concepts FindConcepts(const Snapshot& snapshot, const Query& query) {
  const size_t symbols = CountVisibleSymbols(snapshot);
  Concepts concepts;
  for (const Query::Word& word : query.words) {
    Concept found{.weight = word.weight, .is_joined = word.is_joined};
    found.forms.push_back(ReadForm(snapshot, word.term, 1));
    if (!query.is_long()) {
      for (const auto [term, weight] : VariantsOf(word.term)) {
        found.forms.push_back(ReadForm(snapshot, term, weight));
      }
    }
    Weigh(found, symbols);
    if (found.forms.empty() && !word.is_joined && !query.is_long() && WordWeight(word.text) == 1) {
      const std::string& correct = concepts.corrections[word.text] = Correct(snapshot, word.text);
      if (correct.empty()) continue;
      found.forms.push_back(ReadForm(snapshot, TermOf(correct), kCorrectionWeight));
      Weigh(found, symbols);
    }
    if (!found.forms.empty()) concepts.found.push_back(std::move(found));
  }
  std::ranges::stable_sort(concepts.found, std::greater(), &Concept::weight);
  if (concepts.found.size() > kMaxConcepts) concepts.found.resize(kMaxConcepts);
  return concepts;
}

}  // namespace codelore::graph
