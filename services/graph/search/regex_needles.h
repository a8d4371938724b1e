// Finds the strings without which a regular expression cannot match.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_REGEX_NEEDLES_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_REGEX_NEEDLES_H_

#include "re2/filtered_re2.h"
#include "services/graph/search/trigram_blocks.h"

namespace codelore::graph {

// Compiles `filtered`, which has one pattern. The choice with the longest strings comes first.
//
// By Unicode's rules "ſ" is a form of "s", and the Kelvin sign one of "k". The needles ignore that,
// unless the pattern itself has such a letter.
Needles NeedlesOf(re2::FilteredRE2& filtered);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_REGEX_NEEDLES_H_
