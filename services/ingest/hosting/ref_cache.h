// The present states of refs, so that most questions cost no call to the graph service.
//
// It holds only the refs that this worker moves itself, and forgets them when it does. So it is
// behind only while a repository passes to another worker, and then for a second at most.
#ifndef CODELORE_SERVICES_INGEST_HOSTING_REF_CACHE_H_
#define CODELORE_SERVICES_INGEST_HOSTING_REF_CACHE_H_

#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "services/ingest/indexing/snapshot_store.h"

namespace codelore::ingest {

// Thread-safe.
class RefCache {
 public:
  // As JobFeed::Owns.
  using Owns = std::function<bool(const std::string& id)>;

  RefCache(SnapshotStore store, Owns owns) : store_(std::move(store)), owns_(std::move(owns)) {}

  // As SnapshotStore::ReadRef.
  absl::StatusOr<v1::RefState> Read(const std::string& id, const std::string& ref);
  // Call it after each write to a repository's refs.
  void Forget(const std::string& id);

 private:
  struct Entry {
    v1::RefState state;
    absl::Time expires;
  };

  const SnapshotStore store_;
  const Owns owns_;
  absl::Mutex mutex_;
  // By repository and ref.
  absl::flat_hash_map<std::string, absl::flat_hash_map<std::string, Entry>> entries_
      ABSL_GUARDED_BY(mutex_);
  // What was read before a write is not kept after it.
  uint64_t writes_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_HOSTING_REF_CACHE_H_
