#include <memory>
#include <utility>

#include "lib/embedding/models.h"
#include "lib/privacy/privacy.h"
#include "lib/rpc/call_scope.h"
#include "lib/rpc/status.h"
#include "lib/status/macros.h"
#include "proto/v1/vectors.grpc.pb.h"
#include "services/graph/vectors/model_search.h"
#include "services/graph/vectors/vectors.h"

namespace codelore::graph {
namespace {

class VectorService final : public Vectors, public v1::VectorService::Service {
 public:
  VectorService(SnapshotSource& snapshots, const VectorOptions& options)
      : snapshots_(snapshots),
        search_(embedding::Models::OfProcess(), options.folder, options.long_lived) {}

  SemanticSearch* search() override { return &search_; }
  grpc::Service* service() override { return this; }
  absl::Status Forget(std::string_view repository) override { return search_.Forget(repository); }

  grpc::Status StartVectors(grpc::ServerContext* /*context*/,
                            const v1::StartVectorsRequest* request,
                            v1::StartVectorsResponse* /*response*/) override {
    const absl::StatusOr<VectorMaker::Job> job = JobOf(*request);
    if (job.ok()) search_.Start(*job);
    return rpc::ToGrpc(job.status());
  }

  grpc::Status DescribeVectors(grpc::ServerContext* context,
                               const v1::DescribeVectorsRequest* request,
                               v1::DescribeVectorsResponse* response) override {
    const absl::StatusOr<VectorMaker::Job> job = JobOf(*request);
    if (!job.ok()) return rpc::ToGrpc(job.status());
    return rpc::Reply(search_.Describe(*job, *request, rpc::CallScope(context)), response);
  }

 private:
  absl::StatusOr<VectorMaker::Job> JobOf(const auto& request) {
    RETURN_IF_ERROR(privacy::CheckRead(request.context(), request.snapshot()));
    VectorMaker::Job job = {request.context().repository()};
    ASSIGN_OR_RETURN(job.snapshot, snapshots_.Open(job.repository, request.snapshot()));
    return job;
  }

  SnapshotSource& snapshots_;
  ModelSearch search_;
};

}  // namespace

std::unique_ptr<Vectors> Vectors::Create(SnapshotSource& snapshots, const VectorOptions& options) {
  return std::make_unique<VectorService>(snapshots, options);
}

}  // namespace codelore::graph
