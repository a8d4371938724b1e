#include "services/graph/store/snapshot_cache.h"

#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/time/clock.h"
#include "lib/memory/derived.h"
#include "lib/metrics/metrics.h"

namespace codelore::graph {
namespace {

// Adds up the memory of snapshots, counting each segment once.
class Footprint {
 public:
  size_t Add(const Snapshot& snapshot) {
    for (const Layer& layer : snapshot.layers()) {
      if (counted_.insert(layer.segment.get()).second) bytes_ += layer.segment->MemoryBytes();
    }
    return bytes_;
  }
  size_t bytes() const { return bytes_; }

 private:
  absl::flat_hash_set<const Segment*> counted_;
  size_t bytes_ = 0;
};

}  // namespace

std::shared_ptr<const Snapshot> SnapshotCache::Find(std::string_view repository,
                                                    std::string_view id) {
  const absl::MutexLock lock(mutex_);
  for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
    if (entry->id != id || entry->repository != repository) continue;
    entries_.splice(entries_.begin(), entries_, entry);
    entry->last_used = absl::Now();
    return entry->snapshot;
  }
  return nullptr;
}

void SnapshotCache::Put(std::string_view repository, std::string_view id,
                        std::shared_ptr<const Snapshot> snapshot) {
  static const metrics::Gauge cached_bytes("codelore_snapshot_cache_bytes",
                                           "Memory of the cached snapshots' segments.");
  const absl::Cleanup free_indexes = memory::DropOrphans;
  const absl::MutexLock lock(mutex_);
  Footprint footprint;
  size_t kept_bytes = footprint.Add(*snapshot);
  const size_t budget = std::max(budget_, kept_bytes);
  const absl::Time now = absl::Now();
  absl::flat_hash_map<std::string, size_t> counts = {{std::string(repository), 1}};
  entries_.remove_if([&](const Entry& entry) {
    if (entry.repository == repository && entry.id == id) return true;
    const bool is_idle = now - entry.last_used > absl::Minutes(1);
    if (++counts[entry.repository] > (is_idle ? kKeptWhenIdle : kMaxPerRepository)) return true;
    if (footprint.Add(*entry.snapshot) > budget) return true;
    kept_bytes = footprint.bytes();
    return false;
  });
  entries_.push_front({std::string(repository), std::string(id), std::move(snapshot), now});
  cached_bytes.Set(kept_bytes);
}

void SnapshotCache::EraseIf(std::string_view repository,
                            absl::FunctionRef<bool(std::string_view id)> unwanted) {
  const absl::Cleanup free_indexes = memory::DropOrphans;
  const absl::MutexLock lock(mutex_);
  entries_.remove_if(
      [&](const Entry& entry) { return entry.repository == repository && unwanted(entry.id); });
}

void SnapshotCache::Clear() {
  const absl::MutexLock lock(mutex_);
  entries_.clear();
}

size_t SnapshotCache::bytes() const {
  const absl::MutexLock lock(mutex_);
  Footprint footprint;
  for (const Entry& entry : entries_) footprint.Add(*entry.snapshot);
  return footprint.bytes();
}

}  // namespace codelore::graph
