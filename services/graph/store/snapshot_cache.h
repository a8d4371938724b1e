// The snapshots that are in memory, across all repositories.
#ifndef CODELORE_SERVICES_GRAPH_STORE_SNAPSHOT_CACHE_H_
#define CODELORE_SERVICES_GRAPH_STORE_SNAPSHOT_CACHE_H_

#include <list>
#include <memory>
#include <string>
#include <string_view>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

// Drops the least recently used snapshots to stay within its budget, but never the newest. A
// segment counts once, however many snapshots share it. Thread-safe.
class SnapshotCache {
 public:
  // Each save leaves a snapshot behind that is unlikely to be asked for again.
  static constexpr size_t kMaxPerRepository = 24;
  // The others go once they have been idle for a minute and any snapshot is added.
  static constexpr size_t kKeptWhenIdle = 4;

  explicit SnapshotCache(size_t budget) : budget_(budget) {}

  // Null if it is not there.
  std::shared_ptr<const Snapshot> Find(std::string_view repository, std::string_view id);
  void Put(std::string_view repository, std::string_view id,
           std::shared_ptr<const Snapshot> snapshot);
  void EraseIf(std::string_view repository, absl::FunctionRef<bool(std::string_view id)> unwanted);
  void Clear();

  size_t bytes() const;

 private:
  struct Entry {
    std::string repository;
    std::string id;
    std::shared_ptr<const Snapshot> snapshot;
    absl::Time last_used;
  };

  const size_t budget_;
  mutable absl::Mutex mutex_;
  // Newest first.
  std::list<Entry> entries_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_SNAPSHOT_CACHE_H_
