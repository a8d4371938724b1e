// Stores one snapshot from files that arrive in batches.
//
// Each batch is written as objects, which nothing points at yet. The manifest comes last, in one
// record, so the snapshot appears whole or not at all. The collector deletes what an abandoned
// writer leaves.
#ifndef CODELORE_SERVICES_GRAPH_STORE_SNAPSHOT_WRITER_H_
#define CODELORE_SERVICES_GRAPH_STORE_SNAPSHOT_WRITER_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/container/btree_map.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "proto/v1/code.pb.h"
#include "services/graph/store/store.h"

namespace codelore::graph {

class SegmentBuilder;

// Not thread-safe. After a failure it can only be destroyed.
class SnapshotWriter {
 public:
  using Files = google::protobuf::RepeatedPtrField<v1::FileGraph>;

  static constexpr size_t kMaxIdBytes = 128;
  // A parent with a chain this long is made a layer directly over its base.
  static constexpr size_t kMaxChainLength = 128;

  // With no `parent`, writes a base. NOT_FOUND if the parent is not stored.
  static absl::StatusOr<std::unique_ptr<SnapshotWriter>> Begin(Repository* repository,
                                                               std::string_view id,
                                                               std::string_view parent);
  ~SnapshotWriter();

  // Leaves `files` as they were. INVALID_ARGUMENT for a malformed file or a path that came before;
  // FAILED_PRECONDITION if a text is not stored.
  absl::Status Add(Files& files);
  // Has no effect on a path that is added too, or that the parent lacks.
  void Remove(std::string_view path);
  // Keeps a part of the graph that the snapshot was imported from.
  absl::Status AddImportedPart(std::string_view part);

  absl::Status Publish();

 private:
  struct Prepared;

  SnapshotWriter(Repository* repository, std::string_view id, ManifestChain parent, bool was_stored,
                 storage::Micros first_state);

  bool is_base() const { return parent_.manifests.empty(); }
  absl::Status Prepare(v1::FileGraph& file, Prepared& prepared) const;
  absl::Status Enter(const v1::FileGraph& file, Prepared& prepared);

  Repository& repository_;
  const ManifestChain parent_;
  const bool was_stored_;
  const absl::Time began_;
  const storage::Micros first_state_;
  stored::Manifest manifest_;
  absl::btree_map<std::string, stored::ManifestEntry> entries_;
  // For a base, whose segment is cheapest to build while its files pass by.
  std::unique_ptr<SegmentBuilder> builder_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_SNAPSHOT_WRITER_H_
