#include "services/graph/inventory/inventory_service.h"

#include "lib/privacy/privacy.h"
#include "lib/rpc/status.h"
#include "proto/v1/inventory.grpc.pb.h"
#include "services/graph/inventory/categories.h"
#include "services/graph/inventory/line.h"
#include "services/graph/inventory/packages.h"

namespace codelore::graph {
namespace {

class InventoryService final : public v1::InventoryService::Service {
 public:
  explicit InventoryService(SnapshotSource& snapshots) : snapshots_(snapshots) {}

  grpc::Status CategorizeFiles(grpc::ServerContext* /*context*/,
                               const v1::CategorizeFilesRequest* request,
                               v1::CategorizeFilesResponse* response) override {
    return Serve(*request, response, graph::CategorizeFiles);
  }

  grpc::Status ListPackages(grpc::ServerContext* /*context*/,
                            const v1::ListPackagesRequest* request,
                            v1::ListPackagesResponse* response) override {
    return Serve(*request, response, graph::ListPackages);
  }

  grpc::Status DescribeLine(grpc::ServerContext* /*context*/,
                            const v1::DescribeLineRequest* request,
                            v1::DescribeLineResponse* response) override {
    return Serve(*request, response, graph::DescribeLine);
  }

 private:
  template <typename Request, typename Response, typename Answer>
  grpc::Status Serve(const Request& request, Response* response, Answer answer) {
    const absl::Status allowed = privacy::CheckRead(request.context(), request.snapshot());
    if (!allowed.ok()) return rpc::ToGrpc(allowed);
    const auto snapshot = snapshots_.Open(request.context().repository(), request.snapshot());
    if (!snapshot.ok()) return rpc::ToGrpc(snapshot.status());
    return rpc::Reply(answer(**snapshot, request), response);
  }

  SnapshotSource& snapshots_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeInventoryService(SnapshotSource& snapshots) {
  return std::make_unique<InventoryService>(snapshots);
}

}  // namespace codelore::graph
