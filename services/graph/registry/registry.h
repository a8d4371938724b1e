// The catalog of a server, assembled: its database and journal, and the gRPC services over them.
#ifndef CODELORE_SERVICES_GRAPH_REGISTRY_REGISTRY_H_
#define CODELORE_SERVICES_GRAPH_REGISTRY_REGISTRY_H_

#include <filesystem>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace codelore::storage {
struct Schema;
class Volumes;
}  // namespace codelore::storage

namespace codelore::graph {

inline constexpr int kCatalogFormatVersion = 1;

// For whoever opens the catalog's volume. Its rows are not divided by repository.
storage::Schema CatalogSchema();

struct RegistryOptions {
  // Opened with CatalogSchema. Without it the catalog is in `folder`, with the embedded journal.
  std::shared_ptr<storage::Volumes> volumes;
  std::filesystem::path folder;
  // Older entries leave the audit log.
  absl::Duration audit_retention = absl::Hours(24 * 400);
};

// Destroy it only after the server that runs its services has shut down.
class Registry {
 public:
  // Creates the folder if need be. It fails as storage::Database::Open does.
  static absl::StatusOr<std::unique_ptr<Registry>> Open(const RegistryOptions& options);
  virtual ~Registry() = default;

  // codelore.v1.CatalogService and codelore.v1.AccessService.
  virtual std::vector<grpc::Service*> services() = 0;
  // For backups.
  virtual storage::Volumes& volumes() = 0;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_REGISTRY_REGISTRY_H_
