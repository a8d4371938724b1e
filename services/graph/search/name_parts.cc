#include "services/graph/search/name_parts.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>

#include "lib/memory/derived.h"
#include "lib/text/literal_finder.h"
#include "lib/text/words.h"
#include "services/graph/search/term_index.h"
#include "services/graph/search/trigram_blocks.h"

namespace codelore::graph {
namespace {

constexpr uint32_t kNamesPerBlock = 64;
// Fewer are read as quickly as they are looked up.
constexpr size_t kManyBlocks = 32;

// Searches `count` strings that lie end to end. `string_at(number)` gives each.
template <typename StringAt>
class PartFinder {
 public:
  PartFinder(uint32_t count, StringAt string_at) : count_(count), string_at_(string_at) {}

  size_t block_count() const { return (count_ + kNamesPerBlock - 1) / kNamesPerBlock; }

  TrigramBlocks MakeIndex() const {
    std::vector<std::string_view> blocks(block_count());
    for (uint32_t block = 0; block < blocks.size(); ++block) blocks[block] = Block(block);
    return TrigramBlocks(blocks);
  }

  std::vector<uint32_t> Find(std::string_view part,
                             const std::optional<TrigramBlocks>& index) const {
    std::vector<uint32_t> blocks(index ? 0 : block_count());
    std::iota(blocks.begin(), blocks.end(), 0);
    if (index) blocks = index->Find({.choices = {{std::string(part)}}});
    const LiteralFinder finder(part, LiteralFinder::Case::kExact);
    std::vector<uint32_t> numbers;
    for (const uint32_t block : blocks) {
      const std::string_view text = Block(block);
      uint32_t number = block * kNamesPerBlock;
      const auto end_of_string = [&]() -> size_t {
        return string_at_(number).end() - text.begin();
      };
      for (size_t at = finder.Find(text); at < text.size();
           at = finder.Find(text, end_of_string())) {
        while (end_of_string() <= at) ++number;
        if (at + part.size() <= end_of_string()) numbers.push_back(number);
      }
    }
    return numbers;
  }

 private:
  std::string_view Block(uint32_t block) const {
    const uint32_t first = block * kNamesPerBlock;
    return {string_at_(first).begin(),
            string_at_(std::min(first + kNamesPerBlock, count_) - 1).end()};
  }

  const uint32_t count_;
  const StringAt string_at_;
};

// Of one segment. Immutable.
class NameParts : public memory::Derived {
 public:
  explicit NameParts(const Segment& segment) : index_(*segment.terms) {
    for (uint32_t number = 0; number < segment.files.size(); ++number) {
      const File file(&segment, number);
      if (!file.skipped()) file_names_ += FoldName(SplitPath(file.path()).name);
      file_name_starts_.push_back(file_names_.size());
    }
    Charge(file_names_.capacity() + file_name_starts_.capacity() * sizeof(uint32_t));
    MakeIndex(Names(), name_blocks_);
    MakeIndex(FileNames(), file_name_blocks_);
  }

  std::vector<uint32_t> FindNames(std::string_view part) const {
    return Names().Find(part, name_blocks_);
  }
  std::vector<uint32_t> FindFiles(std::string_view part) const {
    return FileNames().Find(part, file_name_blocks_);
  }

 private:
  struct NameAt {
    std::string_view operator()(uint32_t number) const { return index.name(number); }
    const TermIndex& index;
  };

  struct FileNameAt {
    std::string_view operator()(uint32_t file) const {
      return names.substr(starts[file], starts[file + 1] - starts[file]);
    }
    std::string_view names;
    const std::vector<uint32_t>& starts;
  };

  PartFinder<NameAt> Names() const { return {index_.name_count(), {index_}}; }
  PartFinder<FileNameAt> FileNames() const {
    return {index_.file_count(), {file_names_, file_name_starts_}};
  }

  template <typename StringAt>
  void MakeIndex(const PartFinder<StringAt>& finder, std::optional<TrigramBlocks>& blocks) {
    if (finder.block_count() >= kManyBlocks &&
        Reserve(TrigramBlocks::MemoryFor(finder.block_count()))) {
      blocks = finder.MakeIndex();
    }
  }

  const TermIndex& index_;
  std::string file_names_;
  std::vector<uint32_t> file_name_starts_ = {0};
  std::optional<TrigramBlocks> name_blocks_;
  std::optional<TrigramBlocks> file_name_blocks_;
};

}  // namespace

std::vector<uint32_t> NamesWithPart(const Layer& layer, std::string_view part) {
  return memory::Derived::Of<NameParts>(layer.segment, *layer.segment)->FindNames(part);
}

std::vector<uint32_t> FilesNamedWith(const Layer& layer, std::string_view part) {
  return memory::Derived::Of<NameParts>(layer.segment, *layer.segment)->FindFiles(part);
}

}  // namespace codelore::graph
