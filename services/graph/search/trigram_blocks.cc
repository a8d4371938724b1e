#include "services/graph/search/trigram_blocks.h"

#include <algorithm>
#include <array>
#include <bit>

namespace codelore::graph {
namespace {

constexpr int kRowBits = 11;
constexpr size_t kRows = size_t{1} << kRowBits;

size_t WordsFor(size_t block_count) { return (block_count + 63) / 64; }

template <typename Visit>
void ForEachRow(std::string_view text, Visit visit) {
  uint32_t window = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    // Setting 0x20 folds case. It also merges a few signs, which only costs precision.
    window = window << 8 | static_cast<unsigned char>(text[i]) | 0x20U;
    // The factor's low byte is 0, which drops the oldest of the window's four bytes.
    if (i >= 2) visit((window * 0x9e37'7900U) >> (32 - kRowBits));
  }
}

}  // namespace

size_t TrigramBlocks::MemoryFor(size_t block_count) {
  return kRows * WordsFor(block_count) * sizeof(uint64_t);
}

TrigramBlocks::TrigramBlocks(std::span<const std::string_view> blocks)
    : block_count_(blocks.size()), row_words_(WordsFor(block_count_)), rows_(kRows * row_words_) {
  for (size_t word = 0; word < row_words_; ++word) {
    // Unlike the rows, this stays in the nearest cache.
    std::array<uint64_t, kRows> column{};
    for (size_t block = 64 * word; block < std::min(64 * (word + 1), block_count_); ++block) {
      ForEachRow(blocks[block],
                 [&, bit = uint64_t{1} << block % 64](size_t row) { column[row] |= bit; });
    }
    for (size_t row = 0; row < kRows; ++row) rows_[row * row_words_ + word] = column[row];
  }
}

std::vector<uint32_t> TrigramBlocks::Find(const Needles& needles) const {
  BlockSet found(row_words_, UINT64_MAX);
  for (const std::vector<std::string>& choice : needles.choices) {
    BlockSet having(row_words_);
    for (const std::string& needle : choice) {
      needles.max_edits == 0 ? AddHaving(needle, having)
                             : AddHavingNearly(needle, needles.max_edits, having);
    }
    for (size_t word = 0; word < row_words_; ++word) found[word] &= having[word];
  }
  std::vector<uint32_t> numbers;
  for (size_t word = 0; word < row_words_; ++word) {
    for (uint64_t bits = found[word]; bits != 0; bits &= bits - 1) {
      const size_t block = 64 * word + std::countr_zero(bits);
      if (block < block_count_) numbers.push_back(block);
    }
  }
  return numbers;
}

void TrigramBlocks::AddHaving(std::string_view needle, BlockSet& blocks) const {
  BlockSet having(row_words_, UINT64_MAX);
  ForEachRow(needle, [&, words = row_words_](size_t row) {
    for (size_t word = 0; word < words; ++word) having[word] &= rows_[row * words + word];
  });
  for (size_t word = 0; word < row_words_; ++word) blocks[word] |= having[word];
}

// FewestEdits of trigram_filter.h, for 64 blocks at once.
void TrigramBlocks::AddHavingNearly(std::string_view needle, int max_edits,
                                    BlockSet& blocks) const {
  BlockSet over(max_edits + 1);  // At n, the blocks that need more than n edits.
  for (size_t word = 0; word < row_words_; ++word) {
    std::ranges::fill(over, 0);
    std::array<uint64_t, 3> lately{};  // Those that needed one for each of the last trigrams.
    ForEachRow(needle, [&](size_t row) {
      const uint64_t needing =
          ~(rows_[row * row_words_ + word] | lately[0] | lately[1] | lately[2]);
      lately = {needing, lately[0], lately[1]};
      for (int edits = max_edits; edits > 0; --edits) over[edits] |= over[edits - 1] & needing;
      over[0] |= needing;
    });
    blocks[word] |= ~over[max_edits];
  }
}

}  // namespace codelore::graph
