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

namespace codelore::graph {

struct RegistryOptions {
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
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_REGISTRY_REGISTRY_H_
