// The storage half of the graph service, assembled: the database in one folder, its upkeep in the
// background, and the gRPC services over it.
#ifndef CODELORE_SERVICES_GRAPH_BACKEND_BACKEND_H_
#define CODELORE_SERVICES_GRAPH_BACKEND_BACKEND_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace codelore::storage {
struct Schema;
class Volumes;
}  // namespace codelore::storage

namespace codelore::graph {

class SnapshotSource;
class Store;

// Destroy it only after the server that runs its services has shut down.
class Backend {
 public:
  // Creates `folder` if need be. FAILED_PRECONDITION if a newer Codelore wrote it, which leaves it
  // untouched; UNAVAILABLE if another process has it open; PERMISSION_DENIED if it is not writable.
  // A damaged index is rebuilt.
  // With `volumes`, which are of Schema(), the folder is not used. `snapshot_bytes` is the memory
  // for loaded snapshots, or 0 for the default.
  static absl::StatusOr<std::unique_ptr<Backend>> Open(
      const std::filesystem::path& folder, std::shared_ptr<storage::Volumes> volumes = nullptr,
      size_t snapshot_bytes = 0);
  static storage::Schema Schema();
  virtual ~Backend() = default;

  // For GraphService.
  virtual SnapshotSource& snapshots() = 0;
  // For Notes.
  virtual Store& store() = 0;
  // How often damage has made it rebuild the index, which may lose snapshots that were pinned.
  virtual uint64_t rebuilds() const = 0;
  // codelore.v1.SnapshotService and codelore.v1.HistoryService.
  virtual std::vector<grpc::Service*> services() = 0;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_BACKEND_BACKEND_H_
