#include "services/graph/history/similarity.h"

#include <algorithm>
#include <optional>

#include "absl/strings/ascii.h"
#include "lib/hash/hash.h"

namespace codelore::graph {
namespace {

bool IsWordByte(unsigned char byte) {
  return absl::ascii_isalnum(byte) || byte == '_' || byte == '$' || byte >= 0x80;
}

}  // namespace

Shingles ShinglesOf(std::string_view text, std::string_view own_name) {
  Shingles shingles;
  std::optional<uint64_t> previous;
  while (!(text = absl::StripLeadingAsciiWhitespace(text)).empty()) {
    const size_t word = std::ranges::find_if_not(text, IsWordByte) - text.begin();
    const std::string_view token = text.substr(0, std::max<size_t>(word, 1));
    text.remove_prefix(token.size());
    const uint64_t hash = token == own_name ? 0 : Hash64(token);
    if (previous) shingles.push_back(MixHashes(*previous, hash));
    previous = hash;
  }
  std::ranges::sort(shingles);
  return shingles;
}

double Similarity(const Shingles& left, const Shingles& right) {
  size_t shared = 0;
  for (size_t i = 0, j = 0; i < left.size() && j < right.size();) {
    const uint32_t least = std::min(left[i], right[j]);
    shared += left[i] == right[j];
    i += left[i] == least;
    j += right[j] == least;
  }
  return shared == 0 ? 0 : 2.0 * shared / (left.size() + right.size());
}

}  // namespace codelore::graph
