#include "services/graph/registry/registry.h"

#include <utility>

#include "grpcpp/impl/service_type.h"
#include "lib/storage/volumes.h"
#include "services/graph/registry/catalog.h"
#include "services/graph/registry/services.h"

namespace codelore::graph {
namespace {

class OpenRegistry final : public Registry {
 public:
  OpenRegistry(std::shared_ptr<storage::Volumes> volumes, const storage::Volume& volume,
               absl::Duration audit_retention)
      : volumes_(std::move(volumes)),
        catalog_(volume.database, volume.journal),
        catalog_service_(MakeCatalogService(catalog_)),
        access_service_(MakeAccessService(catalog_, audit_retention)) {}

  std::vector<grpc::Service*> services() override {
    return {catalog_service_.get(), access_service_.get()};
  }
  storage::Volumes& volumes() override { return *volumes_; }

 private:
  const std::shared_ptr<storage::Volumes> volumes_;
  Catalog catalog_;
  const std::unique_ptr<grpc::Service> catalog_service_;
  const std::unique_ptr<grpc::Service> access_service_;
};

}  // namespace

storage::Schema CatalogSchema() {
  return {.format_version = kCatalogFormatVersion,
          .apply = ApplyCatalogRecord,
          .record = &v1::WriteRowsRequest::default_instance()};
}

absl::StatusOr<std::unique_ptr<Registry>> Registry::Open(const RegistryOptions& options) {
  if (options.audit_retention <= absl::ZeroDuration()) {
    return absl::InvalidArgumentError("the audit log must be kept for some time");
  }
  std::shared_ptr<storage::Volumes> volumes = options.volumes;
  if (volumes == nullptr) {
    ASSIGN_OR_RETURN(volumes, storage::OpenEmbedded(options.folder, CatalogSchema()));
  }
  const storage::Volume volume = volumes->All().front();
  return std::make_unique<OpenRegistry>(std::move(volumes), volume, options.audit_retention);
}

}  // namespace codelore::graph
