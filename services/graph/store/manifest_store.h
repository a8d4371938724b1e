// The manifests of one repository's snapshots.
//
// What a snapshot holds never changes, but how it is written down may: Reparent lets it skip
// ancestors. A parent is stored before its children and a new parent is always an ancestor, so
// every chain ends at a base.
#ifndef CODELORE_SERVICES_GRAPH_STORE_MANIFEST_STORE_H_
#define CODELORE_SERVICES_GRAPH_STORE_MANIFEST_STORE_H_

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "lib/storage/lru_cache.h"
#include "services/graph/store/manifest_chain.h"
#include "services/graph/store/object_store.h"

namespace codelore::graph {

using ManifestCache = storage::LruCache<stored::Manifest>;

storage::Key ManifestKey(std::string_view repository, std::string_view snapshot);

absl::Status ApplyPutManifest(const stored::Record& record, storage::Micros time,
                              storage::Transaction& transaction);
absl::Status ApplyCollect(const stored::Record& record, storage::Transaction& transaction);

// Thread-safe.
class ManifestStore {
 public:
  ManifestStore(const Partition* partition, Leases* leases, ObjectStore* objects,
                ManifestCache* cache)
      : partition_(*partition), leases_(*leases), objects_(*objects), cache_(*cache) {}

  // Holds the snapshot, and tells whether it is stored.
  absl::StatusOr<bool> Hold(std::string_view snapshot);
  // NOT_FOUND if the snapshot is not stored. Its files can be read only while it is held or named.
  absl::StatusOr<ManifestChain> Chain(std::string_view snapshot);
  absl::StatusOr<ManifestChain> HoldChain(std::string_view snapshot) {
    leases_.Hold(KeyFor(snapshot));
    return Chain(snapshot);
  }
  // Every manifest as stored, which for a large one means with parts in place of entries.
  absl::StatusOr<std::vector<stored::Manifest>> List() const;
  absl::StatusOr<size_t> Count() const;

  // Durable. A base replaces what is stored under its id, and a layer does not. `began` is as in
  // turns.h.
  absl::Status Publish(stored::Manifest manifest, storage::Micros began);
  // Makes the chain's snapshot a layer directly over `chain.manifests[ancestor]`, or a base if that
  // is past the end.
  absl::Status Reparent(const ManifestChain& chain, size_t ancestor);
  // Deletes snapshots and objects. Only for the collector.
  absl::Status Delete(stored::Record::Collect garbage, storage::Micros began);

  // Commits a record that changes or deletes the manifests under `keys`.
  absl::Status Commit(std::span<const std::string_view> keys,
                      absl::FunctionRef<absl::Status()> commit);

 private:
  storage::Key KeyFor(std::string_view snapshot) const {
    return ManifestKey(partition_.repository, snapshot);
  }
  absl::StatusOr<std::shared_ptr<const stored::Manifest>> Load(std::string_view snapshot)
      ABSL_SHARED_LOCKS_REQUIRED(mutex_);
  absl::Status MoveEntriesToParts(stored::Manifest& manifest);
  absl::Status Write(stored::Manifest manifest, bool replace, storage::Micros began);

  const Partition& partition_;
  Leases& leases_;
  ObjectStore& objects_;
  ManifestCache& cache_;
  // Shared while a chain is read, and exclusive while a stored manifest changes or goes.
  absl::Mutex mutex_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_MANIFEST_STORE_H_
