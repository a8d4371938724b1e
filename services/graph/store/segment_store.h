// Makes one repository's segments from stored records, and keeps those of bases on disk so that a
// restart need not make them again. What it keeps is only a cache.
#ifndef CODELORE_SERVICES_GRAPH_STORE_SEGMENT_STORE_H_
#define CODELORE_SERVICES_GRAPH_STORE_SEGMENT_STORE_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "proto/v1/code.pb.h"
#include "services/graph/search/file_terms.h"
#include "services/graph/store/object_store.h"
#include "services/graph/store/segment.h"

namespace codelore::graph {

// Keys of FileRecords, in the order of their paths.
using RecordKeys = std::span<const std::string_view>;

// Names the segment of these records in this build's layout.
uint64_t SegmentFingerprint(RecordKeys records);

// Thread-safe.
class SegmentStore {
 public:
  SegmentStore(const Partition* partition, const ObjectStore* objects)
      : partition_(*partition), objects_(*objects) {}

  absl::StatusOr<v1::FileGraph> ReadFile(std::string_view record) const;
  // Reads the file's text, if it has one.
  absl::StatusOr<FileTerms> Analyze(const v1::FileGraph& file) const;

  absl::StatusOr<std::shared_ptr<const Segment>> Build(RecordKeys records) const;

  // Takes the segment from memory if any snapshot has it, else from disk, else builds and saves it.
  absl::StatusOr<std::shared_ptr<const Segment>> OpenBase(RecordKeys records);
  // Failing to save is only logged, since the segment can be built again.
  void SaveBase(uint64_t fingerprint, const std::shared_ptr<const Segment>& segment);
  // Deletes all other saved segments, and tells whether there were any.
  absl::StatusOr<bool> KeepOnly(const absl::flat_hash_set<uint64_t>& fingerprints);

 private:
  storage::Key KeyFor(uint64_t fingerprint) const;
  absl::StatusOr<std::shared_ptr<const Segment>> Load(uint64_t fingerprint) const;
  absl::Status Save(uint64_t fingerprint, const Segment& segment) const;
  void Share(uint64_t fingerprint, const std::shared_ptr<const Segment>& segment);

  const Partition& partition_;
  const ObjectStore& objects_;
  absl::Mutex mutex_;
  absl::flat_hash_map<uint64_t, std::weak_ptr<const Segment>> bases_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_SEGMENT_STORE_H_
