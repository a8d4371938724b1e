#include "services/graph/search/regex_needles.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "absl/strings/match.h"
#include "re2/re2.h"

namespace codelore::graph {
namespace {

constexpr size_t kMaxChoices = 4;

// By the first byte of a character: Hebrew and Arabic, the Indic scripts and Thai, Chinese and
// Japanese, and most of Hangul.
bool StartsCaselessLetter(unsigned char byte) {
  return (byte >= 0xd7 && byte <= 0xdb) || byte == 0xe0 || (byte >= 0xe3 && byte <= 0xe9) ||
         (byte >= 0xeb && byte <= 0xed);
}

// RE2 folds an atom's case by Unicode's rules. This is its longest part for which ASCII's will do.
std::string PlainPartOf(std::string_view atom) {
  std::string_view longest;
  size_t start = 0;
  bool is_plain = true;
  for (size_t i = 0; i < atom.size(); ++i) {
    const auto byte = static_cast<unsigned char>(atom[i]);
    if ((byte & 0xc0) != 0x80) is_plain = byte < 0x80 || StartsCaselessLetter(byte);
    if (!is_plain) start = i + 1;
    if (i + 1 - start > longest.size()) longest = atom.substr(start, i + 1 - start);
  }
  return std::string(longest);
}

bool MayNameOddLetter(std::string_view pattern) {
  return absl::StrContains(pattern, "\u017f") || absl::StrContains(pattern, "\u212a") ||
         absl::StrContains(pattern, "\\x{");
}

}  // namespace

// RE2 names strings ("atoms"), and tells for any set of them whether a text that has only those can
// match. Atoms are granted, the shortest first, as long as that is not enough. Every match then has
// one of the others, so they are a choice. With those granted, the next choice is found likewise.
Needles NeedlesOf(re2::FilteredRE2& filtered) {
  std::vector<std::string> atoms;
  filtered.Compile(&atoms);
  Needles needles;
  if (MayNameOddLetter(filtered.GetRE2(0).pattern())) return needles;
  for (std::string& atom : atoms) atom = PlainPartOf(atom);
  const auto is_enough = [&](const std::vector<int>& granted) {
    std::vector<int> possible;
    filtered.AllPotentials(granted, &possible);
    return !possible.empty();
  };
  std::vector<int> open(atoms.size());
  std::iota(open.begin(), open.end(), 0);
  std::ranges::stable_sort(open, {}, [&](int atom) { return atoms[atom].size(); });
  std::vector<int> chosen;
  while (!open.empty() && needles.choices.size() < kMaxChoices && !is_enough(chosen)) {
    std::vector<int> granted = chosen;
    std::vector<std::string> choice;
    for (const int atom : std::exchange(open, {})) {
      granted.push_back(atom);
      if (is_enough(granted)) {
        granted.pop_back();
        chosen.push_back(atom);
        choice.push_back(atoms[atom]);
      } else {
        open.push_back(atom);
      }
    }
    if (choice.empty() || choice[0].empty()) break;
    needles.choices.push_back(std::move(choice));
  }
  return needles;
}

}  // namespace codelore::graph
