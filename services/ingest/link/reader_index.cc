// The ReaderIndex of file_table.h.
#include <numeric>
#include <utility>

#include "lib/memory/derived.h"
#include "services/ingest/link/file_table.h"

namespace codelore::ingest {
namespace {

// Freezing costs about as much as checking every file a few times.
constexpr int kMissesBeforeFreezing = 2;
// The table is made again once one file in so many has changed.
constexpr size_t kFilesPerChange = 16;
constexpr size_t kLookupsPerBucket = 8;

}  // namespace

// Each bucket lists the files that looked up a key in its range.
class ReaderIndex::Frozen : public memory::Derived {
 public:
  // False if the memory budget has no room.
  bool Fill(const FileTable& files) {
    size_t lookups = 0;
    for (const auto& [id, entry] : files.entries()) lookups += entry.state->lookups.size();
    bucket_count_ = lookups / kLookupsPerBucket + 1;
    if (!Reserve((lookups + bucket_count_) * sizeof(uint32_t))) return false;
    starts_.resize(bucket_count_ + 1);
    for (const auto& [id, entry] : files.entries()) {
      for (const uint32_t key : entry.state->lookups) ++starts_[BucketOf(key)];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    readers_.resize(lookups);
    for (const auto& [id, entry] : files.entries()) {
      for (const uint32_t key : entry.state->lookups)
        readers_[--starts_[BucketOf(key)]] = ids_.size();
      if (!entry.state->lookups.empty()) ids_.push_back(id);
    }
    return true;
  }

  void AddReaders(uint32_t key, absl::flat_hash_set<uint64_t>& ids) const {
    const size_t bucket = BucketOf(key);
    for (uint32_t i = starts_[bucket]; i < starts_[bucket + 1]; ++i) ids.insert(ids_[readers_[i]]);
  }

 private:
  size_t BucketOf(uint32_t key) const { return key * bucket_count_ >> 32; }

  uint64_t bucket_count_ = 0;
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> readers_;  // Indexes into `ids_`.
  std::vector<uint64_t> ids_;
};

std::vector<uint64_t> ReaderIndex::Candidates(const FileTable& files,
                                              const absl::flat_hash_set<uint32_t>& keys) {
  std::vector<uint64_t> ids;
  if (keys.empty()) return ids;
  const bool is_stale =
      frozen_ == nullptr || changed_.size() > files.entries().size() / kFilesPerChange;
  if (is_stale && ++times_missed_ > kMissesBeforeFreezing) {
    *this = ReaderIndex();
    if (auto frozen = std::make_shared<Frozen>(); frozen->Fill(files)) frozen_ = std::move(frozen);
  }
  if (frozen_ == nullptr) {
    for (const auto& [id, entry] : files.entries()) ids.push_back(id);
    return ids;
  }
  absl::flat_hash_set<uint64_t> readers = changed_;
  for (const uint32_t key : keys) frozen_->AddReaders(key, readers);
  for (const uint64_t id : readers) {
    if (files.Find(id) != nullptr) ids.push_back(id);
  }
  return ids;
}

}  // namespace codelore::ingest
