#include "services/graph/repositories/removal_service.h"

#include "lib/rpc/client.h"
#include "lib/rpc/rights.h"
#include "lib/status/macros.h"
#include "proto/v1/knowledge.grpc.pb.h"
#include "proto/v1/removal.grpc.pb.h"
#include "services/graph/store/collector.h"
#include "services/graph/store/store.h"
#include "services/graph/vectors/vectors.h"

namespace codelore::graph {
namespace {

class RemovalService final : public v1::RemovalService::Service {
 public:
  RemovalService(Store& store, Vectors& vectors, const std::shared_ptr<grpc::Channel>& knowledge)
      : store_(store), vectors_(vectors), knowledge_(knowledge) {}

  grpc::Status FreeRepository(grpc::ServerContext* call, const v1::FreeRepositoryRequest* request,
                              v1::FreeRepositoryResponse* /*response*/) override {
    return rpc::ToGrpc(Free(*request, rpc::CallScope(call)));
  }

 private:
  using Stub = v1::KnowledgeService::Stub;

  absl::Status Free(const v1::FreeRepositoryRequest& request, const rpc::CallScope& call) {
    RETURN_IF_ERROR(rpc::CheckAccess(request.context(), v1::ACCESS_ADMIN));
    RETURN_IF_ERROR(EraseRepository(store_.repository(request.context().repository())));
    RETURN_IF_ERROR(vectors_.Forget(request.context().repository()));
    if (request.keep_knowledge()) return absl::OkStatus();
    v1::EraseRequest erase;
    *erase.mutable_context() = request.context();
    erase.set_everything(true);
    return rpc::Call(call, knowledge_, &Stub::Erase, erase).status();
  }

  Store& store_;
  Vectors& vectors_;
  Stub knowledge_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeRemovalService(Store& store, Vectors& vectors,
                                                  const std::shared_ptr<grpc::Channel>& knowledge) {
  return std::make_unique<RemovalService>(store, vectors, knowledge);
}

}  // namespace codelore::graph
