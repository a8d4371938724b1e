#include "services/graph/selection/selection_service.h"

#include "lib/privacy/privacy.h"
#include "lib/rpc/call_scope.h"
#include "lib/rpc/status.h"
#include "lib/status/macros.h"
#include "proto/v1/selection.grpc.pb.h"
#include "services/graph/selection/select_tests.h"

namespace codelore::graph {
namespace {

class SelectionService final : public v1::SelectionService::Service {
 public:
  explicit SelectionService(SnapshotSource& snapshots) : snapshots_(snapshots) {}

  grpc::Status SelectTests(grpc::ServerContext* context, const v1::SelectTestsRequest* request,
                           v1::SelectTestsResponse* response) override {
    return rpc::Reply(Select(*request, rpc::CallScope(context)), response->mutable_selection());
  }

 private:
  absl::StatusOr<v1::Selection> Select(const v1::SelectTestsRequest& request,
                                       const rpc::CallScope& call) {
    RETURN_IF_ERROR(privacy::CheckRead(request.context(), request.snapshot()));
    RETURN_IF_ERROR(privacy::CheckSnapshot(request.context().rights(), request.base_snapshot()));
    const std::string& repository = request.context().repository();
    ASSIGN_OR_RETURN(const auto snapshot, snapshots_.Open(repository, request.snapshot()));
    std::shared_ptr<const Snapshot> base;
    if (!request.base_snapshot().empty()) {
      ASSIGN_OR_RETURN(base, snapshots_.Open(repository, request.base_snapshot()));
    }
    return graph::SelectTests(*snapshot, base.get(), request, call);
  }

  SnapshotSource& snapshots_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeSelectionService(SnapshotSource& snapshots) {
  return std::make_unique<SelectionService>(snapshots);
}

}  // namespace codelore::graph
