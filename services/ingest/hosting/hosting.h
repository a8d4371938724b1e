// The ingest service as a server runs it: on mirrors of the repositories in the catalog.
#ifndef CODELORE_SERVICES_INGEST_HOSTING_HOSTING_H_
#define CODELORE_SERVICES_INGEST_HOSTING_HOSTING_H_

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "services/ingest/hosting/options.h"

namespace grpc {
class Channel;
class Service;
}  // namespace grpc

namespace codelore::ingest {

class JobFeed;

// Thread-safe. To shut down: call Stop, shut down the server that serves it, destroy it, and only
// then shut down the graph service.
class Hosting {
 public:
  // `graph` reaches SnapshotService, CatalogService and RemovalService, which need not be up yet.
  // INVALID_ARGUMENT names the option that is wrong. The first is for a server's only worker.
  static absl::StatusOr<std::unique_ptr<Hosting>> Start(const std::shared_ptr<grpc::Channel>& graph,
                                                        const HostingOptions& options);
  static absl::StatusOr<std::unique_ptr<Hosting>> Start(const std::shared_ptr<grpc::Channel>& graph,
                                                        const HostingOptions& options,
                                                        std::unique_ptr<JobFeed> feed);
  virtual ~Hosting() = default;

  // IngestService, RepositoryService, ChangeService and OverlayService.
  virtual std::vector<grpc::Service*> services() = 0;

  // Cancels all indexing, so that calls waiting for it return. The jobs stay in the catalog.
  virtual void Stop() = 0;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_HOSTING_HOSTING_H_
