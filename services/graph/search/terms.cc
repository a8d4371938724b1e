#include "services/graph/search/terms.h"

#include <array>

#include "absl/strings/ascii.h"
#include "lib/hash/hash.h"
#include "lib/text/words.h"

namespace codelore::graph {

Term TermOf(std::string_view word) {
  std::array<char, 96> folded;
  size_t size = 0;
  for (const char c : word.substr(0, folded.size())) {
    if (c != '_') folded[size++] = absl::ascii_tolower(c);
  }
  return static_cast<Term>(Hash64(Stem({folded.data(), size})));
}

bool IsWorthIndexing(std::string_view word) {
  return absl::ascii_isdigit(word[0]) ? word.size() == 3 || word.size() == 4 : word.size() > 1;
}

}  // namespace codelore::graph
