// Brings one repository's snapshots into memory.
//
// A snapshot starts from the layers of its nearest ancestor in memory, or else from its base's
// segment, and adds one segment for all that changed since. That segment takes in the top layers
// while they are at most twice its size, like a carry in a binary counter, so a file is rebuilt
// only a logarithmic number of times. It also takes in layers that are largely hidden, but never
// the base.
#ifndef CODELORE_SERVICES_GRAPH_STORE_SNAPSHOT_LOADER_H_
#define CODELORE_SERVICES_GRAPH_STORE_SNAPSHOT_LOADER_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "lib/storage/lru_cache.h"
#include "services/graph/store/manifest_store.h"
#include "services/graph/store/segment_store.h"
#include "services/graph/store/snapshot.h"
#include "services/graph/store/snapshot_cache.h"

namespace codelore::graph {

// What all repositories share.
struct Caches {
  SnapshotCache snapshots;
  ManifestCache manifests;
  storage::LruCache<std::string> texts;
};

// The records of a base's files.
std::vector<std::string_view> RecordsOf(const stored::Manifest& base);

// Thread-safe. It loads one snapshot at a time, so callers that want the same one share the work.
class SnapshotLoader {
 public:
  SnapshotLoader(const Partition* partition, const ObjectStore* objects, ManifestStore* manifests,
                 SegmentStore* segments, Caches* caches)
      : repository_(partition->repository),
        objects_(*objects),
        manifests_(*manifests),
        segments_(*segments),
        caches_(*caches) {}

  // As SnapshotSource::Open.
  absl::StatusOr<std::shared_ptr<const Snapshot>> Open(std::string_view id);

  // `id` has just become a base with this segment. Snapshots that may stand on its earlier form
  // leave memory.
  void AdoptBase(std::string_view id, std::shared_ptr<const Segment> segment, bool was_stored);

  // Runs `change` while no snapshot is being loaded.
  absl::Status Exclude(absl::FunctionRef<absl::Status()> change);

 private:
  absl::StatusOr<std::vector<Layer>> LoadLayers(const ManifestChain& chain);
  absl::Status AddLayer(const ManifestChain::Entries& changes, std::vector<Layer>& layers);
  std::shared_ptr<const Snapshot> Remember(std::string_view id, std::vector<Layer> layers);
  absl::StatusOr<Snapshot::Text> ReadText(std::string_view blob_id);

  const std::string& repository_;
  const ObjectStore& objects_;
  ManifestStore& manifests_;
  SegmentStore& segments_;
  Caches& caches_;
  absl::Mutex loading_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_SNAPSHOT_LOADER_H_
