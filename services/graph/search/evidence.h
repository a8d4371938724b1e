// How much a word's uses in one symbol count, in units of one use in a body of usual length.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_EVIDENCE_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_EVIDENCE_H_

#include <algorithm>
#include <cstdint>

#include "services/graph/search/terms.h"
#include "services/graph/search/weights.h"

namespace codelore::graph {

// In a file's text, declaring a word counts as so many further uses.
inline constexpr float kNameInText = 2;

// Rises from 1 - `share` to 1 as `value` goes from 0 to 1.
inline float Blend(float value, float share) { return 1 - share + share * value; }

// One concept in one symbol, over all the concept's forms.
struct Evidence {
  void Add(Uses uses, float form_weight) {
    const auto in = [&](Field field) { return (uses.fields & field) != 0 ? form_weight : 0; };
    name = std::max(name, in(kInName));
    container = std::max(container, in(kInContainer));
    signature = std::max(signature, in(kInSignature));
    docstring = std::max(docstring, in(kInDocstring));
    count += form_weight * static_cast<float>(uses.count);
  }

  float name = 0;  // From 0 to 1, like all but `count`.
  float container = 0;
  float signature = 0;
  float docstring = 0;
  float count = 0;
};

inline float FieldEvidence(const Evidence& found, bool is_file, const Weights& weights) {
  return weights.name * found.name + (is_file ? 0.1F : weights.container) * found.container +
         (is_file ? weights.declared : weights.signature) * found.signature +
         weights.docstring * found.docstring;
}

// Not yet cut to Weights::max_body. `length` is the symbol's.
inline float BodyEvidence(const Evidence& found, uint16_t length, const Weights& weights) {
  constexpr float kUsualSymbolWords = 80;
  return found.count / Blend(static_cast<float>(length) / kUsualSymbolWords, weights.length_share);
}

// What the symbol adds to its file's text.
inline float TextEvidence(const Evidence& found) { return found.count + kNameInText * found.name; }

// What the path says, for the file and for each of its symbols.
inline float PathEvidence(const Evidence& in_own_node, const Weights& weights) {
  return weights.file_name * in_own_node.name + weights.folder * in_own_node.container;
}

// Of the whole file. `in_text` is the sum of its symbols' TextEvidence, and `length` is in words.
inline float FileEvidence(float in_text, const Evidence& in_own_node, uint32_t length,
                          const Weights& weights) {
  constexpr float kUsualFileWords = 1200;
  return (in_text + kNameInText * in_own_node.signature) /
             Blend(static_cast<float>(length) / kUsualFileWords, weights.text_length_share) +
         2 * PathEvidence(in_own_node, weights);
}

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_EVIDENCE_H_
