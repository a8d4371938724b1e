// What ranking knows of English and of programmers' habits. Words are in small letters.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_VOCABULARY_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_VOCABULARY_H_

#include <span>
#include <string_view>

#include "services/graph/search/terms.h"

namespace codelore::graph {

// How much a word of a question says about the code that is sought: 0 for "the", little for
// "function", and 1 for most.
float WordWeight(std::string_view word);

struct Variant {
  Term term;
  // Below 1, which is the weight of the word itself.
  float weight;
};

// What code may say instead of `term`: an abbreviation, an irregular form or a synonym.
std::span<const Variant> VariantsOf(Term term);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_VOCABULARY_H_
