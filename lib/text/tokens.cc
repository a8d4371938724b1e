#include "lib/text/tokens.h"

#include <array>
#include <cstdint>
#include <limits>

#include "absl/strings/ascii.h"
#include "lib/text/lines.h"

namespace codelore {
namespace {

// For each letter, those that often follow it in English and in identifiers. Encoders have long
// tokens only for familiar spellings, so any other pair is taken to start a new token.
constexpr std::array<std::string_view, 26> kFollowers = {"bcdgilmnprstuvy",
                                                         "aeijlouy",
                                                         "aehiklortu",
                                                         "adeiosu",
                                                         "acdflmnpqrstvwxy",
                                                         "aefiloru",
                                                         "aehinrsu",
                                                         "aeiot",
                                                         "abcdefglmnoprstvxz",
                                                         "aeos",
                                                         "eis",
                                                         "adeilostuy",
                                                         "abeimopsu",
                                                         "acdegikostuv",
                                                         "bcdfgklmnoprstuvw",
                                                         "aehiloprtuy",
                                                         "u",
                                                         "acdegimnorstuvy",
                                                         "acehiopstuy",
                                                         "acehioprstuy",
                                                         "abcdegilmnprst",
                                                         "aei",
                                                         "aehior",
                                                         "cpt",
                                                         "nps",
                                                         "e"};

constexpr std::array<uint32_t, 26> kFollowerMasks = [] {
  std::array<uint32_t, 26> masks{};
  for (size_t letter = 0; letter < masks.size(); ++letter) {
    for (char next : kFollowers[letter]) masks[letter] |= 1U << (next - 'a');
  }
  return masks;
}();

constexpr size_t kLettersPerToken = 6;
constexpr size_t kCapitalsPerToken = 2;
constexpr size_t kDigitsPerToken = 3;
constexpr size_t kSpacesPerToken = 8;

bool IsFamiliarPair(char first, char second) {
  const uint32_t followers = kFollowerMasks[absl::ascii_tolower(first) - 'a'];
  return ((followers >> (absl::ascii_tolower(second) - 'a')) & 1U) != 0;
}

// Whether text[at] belongs to the same token as the `length` bytes before it.
bool Continues(std::string_view text, size_t at, size_t length) {
  const char previous = text[at - 1];
  const char current = text[at];
  if (absl::ascii_isalpha(previous) && absl::ascii_isalpha(current)) {
    if (!IsFamiliarPair(previous, current)) return false;
    if (absl::ascii_islower(current)) return length < kLettersPerToken;
    return absl::ascii_isupper(previous) && length < kCapitalsPerToken;
  }
  if (absl::ascii_isdigit(current)) {
    return absl::ascii_isdigit(previous) && length < kDigitsPerToken;
  }
  // Inside a name, a separator mostly goes with the word after it.
  if (previous == '_' || previous == '.') {
    return length == 1 && absl::ascii_islower(current) && at + 1 < text.size() &&
           absl::ascii_islower(text[at + 1]) && IsFamiliarPair(current, text[at + 1]) && at >= 2 &&
           absl::ascii_isalpha(text[at - 2]);
  }
  if (previous != ' ') return false;
  // The last space of a run goes with the word or sign after it, and stands alone before a digit.
  if (current == ' ')
    return length < kSpacesPerToken && at + 1 < text.size() && text[at + 1] == ' ';
  return length == 1 && absl::ascii_isgraph(current);
}

struct Scan {
  size_t tokens = 0;
  size_t bytes = 0;
};

Scan ScanTokens(std::string_view text, size_t max_tokens) {
  Scan scan;
  size_t length = 0;
  for (; scan.bytes < text.size(); ++scan.bytes, ++length) {
    if (length > 0 && Continues(text, scan.bytes, length)) continue;
    if (scan.tokens == max_tokens) break;
    ++scan.tokens;
    length = 0;
  }
  return scan;
}

}  // namespace

size_t EstimateTokens(std::string_view text) {
  return ScanTokens(text, std::numeric_limits<size_t>::max()).tokens;
}

std::string_view PrefixWithinTokens(std::string_view text, size_t max_tokens) {
  std::string_view prefix = Utf8Prefix(text, ScanTokens(text, max_tokens).bytes);
  // A cut can leave one more token than the scan counted, since the scan looks ahead.
  while (EstimateTokens(prefix) > max_tokens) prefix = Utf8Prefix(prefix, prefix.size() - 1);
  return prefix;
}

}  // namespace codelore
