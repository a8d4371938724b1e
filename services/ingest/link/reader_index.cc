#include "services/ingest/link/reader_index.h"

#include <algorithm>
#include <span>

#include "services/ingest/link/file_table.h"

namespace codelore::ingest {
namespace {

// Freezing costs about as much as checking every file a few times.
constexpr int kMissesBeforeFreezing = 2;
// The table is made again once one file in so many has changed.
constexpr size_t kFilesPerChange = 16;
constexpr size_t kFilesPerGroup = 32;
// Fewer than one key in a hundred then passes a filter by chance.
constexpr size_t kLookupsPerWord = 5;

// A Bloom filter in which the four bits of a key lie in one word.
class KeyFilter {
 public:
  explicit KeyFilter(size_t key_count) : words_(key_count / kLookupsPerWord + 1) {}

  void Add(uint32_t key) { words_[WordOf(key)] |= BitsOf(key); }
  bool MayHave(uint32_t key) const { return (~words_[WordOf(key)] & BitsOf(key)) == 0; }

 private:
  // Keys are hashes. Their high bits choose the word, and their low bits the bits.
  size_t WordOf(uint32_t key) const { return key * uint64_t{words_.size()} >> 32; }

  static uint64_t BitsOf(uint32_t key) {
    uint64_t bits = 0;
    for (int i = 0; i < 4; ++i, key >>= 5) bits |= uint64_t{1} << key % 64;
    return bits;
  }

  std::vector<uint64_t> words_;
};

}  // namespace

// Files are taken in groups, and each group has one filter of all their look-ups. The filters take
// two fifths as much as the look-ups, and like those are kept whatever the memory budget.
class ReaderIndex::Frozen {
 public:
  explicit Frozen(const FileTable& files) {
    std::vector<const FileTable::Entry*> readers;
    for (const auto& [id, entry] : files.entries()) {
      if (!entry.state->lookups.empty()) readers.push_back(&entry);
    }
    // Neighbours look up much the same, which leaves their filter emptier.
    std::ranges::sort(readers, {}, [](const auto* entry) { return entry->file->path(); });
    for (std::span rest(readers); !rest.empty();) {
      const std::span members = rest.first(std::min(rest.size(), kFilesPerGroup));
      rest = rest.subspan(members.size());
      size_t lookups = 0;
      for (const FileTable::Entry* entry : members) lookups += entry->state->lookups.size();
      Group& group = groups_.emplace_back(KeyFilter(lookups));
      for (const FileTable::Entry* entry : members) {
        group.ids.push_back(entry->file->id());
        for (const uint32_t key : entry->state->lookups) group.filter.Add(key);
      }
    }
  }

  void AddReaders(const absl::flat_hash_set<uint32_t>& keys,
                  absl::flat_hash_set<uint64_t>& ids) const {
    for (const Group& group : groups_) {
      if (std::ranges::any_of(keys, [&](uint32_t key) { return group.filter.MayHave(key); })) {
        ids.insert(group.ids.begin(), group.ids.end());
      }
    }
  }

 private:
  struct Group {
    KeyFilter filter;
    std::vector<uint64_t> ids;
  };

  std::vector<Group> groups_;
};

std::vector<uint64_t> ReaderIndex::Candidates(const FileTable& files,
                                              const absl::flat_hash_set<uint32_t>& keys) {
  std::vector<uint64_t> ids;
  if (keys.empty()) return ids;
  const bool is_stale =
      frozen_ == nullptr || changed_.size() > files.entries().size() / kFilesPerChange;
  if (is_stale && ++times_missed_ > kMissesBeforeFreezing) {
    *this = ReaderIndex();
    frozen_ = std::make_shared<Frozen>(files);
  }
  if (frozen_ == nullptr) {
    for (const auto& [id, entry] : files.entries()) ids.push_back(id);
    return ids;
  }
  absl::flat_hash_set<uint64_t> readers = changed_;
  frozen_->AddReaders(keys, readers);
  for (const uint64_t id : readers) {
    if (files.Find(id) != nullptr) ids.push_back(id);
  }
  return ids;
}

}  // namespace codelore::ingest
