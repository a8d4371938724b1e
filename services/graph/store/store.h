// The snapshots of all repositories, over the volumes that hold them.
#ifndef CODELORE_SERVICES_GRAPH_STORE_STORE_H_
#define CODELORE_SERVICES_GRAPH_STORE_STORE_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/container/node_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "lib/storage/volumes.h"
#include "services/graph/store/snapshot_loader.h"

namespace codelore::graph {

// The parts that store one repository. Each is thread-safe.
struct Repository {
  Repository(Partition own_partition, Caches* shared_caches);

  const Partition partition;
  Caches& caches;
  Leases leases;
  ObjectStore objects;
  ManifestStore manifests;
  SegmentStore segments;
  SnapshotLoader loader;
};

// In bytes.
struct MemoryBudget {
  size_t snapshots = 512 << 20;
  size_t manifests = 64 << 20;
  size_t texts = 16 << 20;
};

// Thread-safe.
class Store : public SnapshotSource {
 public:
  // `volumes` must outlive the store.
  Store(storage::Volumes* volumes, storage::EmbeddedJournal::Clock clock,
        const MemoryBudget& budget);
  ~Store() override;

  absl::StatusOr<std::shared_ptr<const Snapshot>> Open(std::string_view repository,
                                                       std::string_view snapshot) override;

  // Lives as long as the store. An id that nothing was written under is an empty repository.
  Repository& repository(std::string_view id);
  // The ids that something is stored under.
  absl::StatusOr<std::vector<std::string>> ListRepositories() const;

  uint64_t DiskBytes() const;
  uint64_t MemoryBytes() const;

 private:
  // A storage::CommitHook that keeps the caches true.
  absl::Status Commit(const storage::Transaction& transaction,
                      absl::FunctionRef<absl::Status()> commit);

  storage::Volumes& volumes_;
  const storage::EmbeddedJournal::Clock clock_;
  Caches caches_;
  absl::Mutex mutex_;
  absl::node_hash_map<std::string, Repository> repositories_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_STORE_H_
