#include "services/graph/search/trigram_filter.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

namespace codelore::graph {
namespace {

constexpr size_t kMinFilterBytes = 16;
constexpr size_t kMaxFilterBytes = 4096;

// Calls `visit` with the bit of each trigram in a filter of `filter_bytes`.
template <typename Visit>
void ForEachBit(std::string_view text, size_t filter_bytes, Visit visit) {
  uint32_t window = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    // Setting 0x20 folds case. It also merges a few signs, which only costs precision.
    window = (window | static_cast<unsigned char>(text[i]) | 0x20U) << 8;
    if (i >= 2) visit((uint64_t{(window >> 8) * 0x9e3779b1U} * filter_bytes * 8) >> 32);
  }
}

}  // namespace

std::string BuildTrigramFilter(std::string_view text) {
  std::string filter(std::clamp(text.size() / 16, kMinFilterBytes, kMaxFilterBytes), '\0');
  // A byte for each bit at first, so that no store waits for a load.
  std::vector<uint8_t> bits(filter.size() * 8);
  ForEachBit(text, filter.size(), [set = bits.data()](size_t bit) { set[bit] = 1; });
  for (size_t i = 0; i < filter.size(); ++i) {
    uint64_t eight = 0;
    std::memcpy(&eight, &bits[i * 8], sizeof eight);
    static_assert(std::endian::native == std::endian::little);
    filter[i] = (eight * 0x0102040810204080) >> 56;
  }
  return filter;
}

// An edit spoils at most four trigrams in a row, which a swap does.
int FewestEdits(std::string_view filter, std::string_view needle) {
  int edits = 0;
  int spoilt = 0;  // How many of the next trigrams the last edit explains.
  ForEachBit(needle, filter.size(), [&](size_t bit) {
    if (spoilt > 0) {
      --spoilt;
    } else if (((filter[bit / 8] >> (bit % 8)) & 1) == 0) {
      ++edits;
      spoilt = 3;
    }
  });
  return edits;
}

}  // namespace codelore::graph
