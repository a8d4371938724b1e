// Tells which of many short texts ("blocks") may contain a string, without reading them.
//
// Each three bytes in a row hash to one of 2,048 rows, ASCII case aside, and a row has one bit for
// each block. The blocks with "token" are among those whose bits are set in the rows of "tok",
// "oke" and "ken". So a look-up reads a few bits of each block, and they lie side by side.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_TRIGRAM_BLOCKS_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_TRIGRAM_BLOCKS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace codelore::graph {

// What a line must contain to match a pattern, ASCII case aside: one string of each choice, with at
// most `max_edits` errors. For "(get|set)_\w+_id" the choices are {"get_", "set_"} and {"_id"}.
struct Needles {
  std::vector<std::vector<std::string>> choices;
  int max_edits = 0;
};

// Immutable.
class TrigramBlocks {
 public:
  // Blocks of about this size leave most of their bits clear.
  static constexpr size_t kBlockBytes = 2048;

  static size_t MemoryFor(size_t block_count);

  explicit TrigramBlocks(std::span<const std::string_view> blocks);

  // The numbers of the blocks that may have the needles, ascending.
  std::vector<uint32_t> Find(const Needles& needles) const;

 private:
  // Bit i of word w stands for block 64 * w + i.
  using BlockSet = std::vector<uint64_t>;

  void AddHaving(std::string_view needle, BlockSet& blocks) const;
  void AddHavingNearly(std::string_view needle, int max_edits, BlockSet& blocks) const;

  size_t block_count_;
  size_t row_words_;
  std::vector<uint64_t> rows_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_TRIGRAM_BLOCKS_H_
