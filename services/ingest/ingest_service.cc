#include "services/ingest/ingest_service.h"

#include <filesystem>
#include <system_error>

#include "lib/rpc/call_scope.h"
#include "lib/rpc/status.h"
#include "proto/v1/ingest.grpc.pb.h"
#include "services/ingest/indexing/ingestor.h"

namespace codelore::ingest {
namespace {

Ingestor::CallAlive AliveWhile(const grpc::ServerContext* context) {
  return [scope = rpc::CallScope(context)] { return scope.CheckAlive(); };
}

CheckoutOptions ToCheckoutOptions(const IngestService::Options& options) {
  CheckoutOptions result;
  if (!options.may_watch) result.start_watcher = nullptr;
  std::error_code no_such_folder;
  result.data_folder = std::filesystem::canonical(options.data_folder, no_such_folder);
  return result;
}

class GrpcIngestService final : public IngestService, v1::IngestService::Service {
 public:
  GrpcIngestService(const std::shared_ptr<grpc::Channel>& graph, const Options& options)
      : ingestor_(SnapshotStore(graph), ToCheckoutOptions(options)) {}

  grpc::Service* service() override { return this; }
  bool Busy() const override { return ingestor_.Busy(); }
  void Stop() override { ingestor_.Stop(); }

 private:
  grpc::Status Resolve(grpc::ServerContext* context, const v1::ResolveRequest* request,
                       v1::ResolveResponse* response) override {
    return rpc::Reply(ingestor_.Resolve(*request, AliveWhile(context)), response);
  }

  grpc::Status Backfill(grpc::ServerContext* context, const v1::BackfillRequest* request,
                        grpc::ServerWriter<v1::BackfillResponse>* writer) override {
    const auto report = [&](const v1::BackfillResponse& response) {
      return writer->Write(response) ? absl::OkStatus() : absl::CancelledError("the caller left");
    };
    return rpc::ToGrpc(ingestor_.Backfill(*request, report, AliveWhile(context)));
  }

  grpc::Status ListHistory(grpc::ServerContext* context, const v1::ListHistoryRequest* request,
                           v1::ListHistoryResponse* response) override {
    return rpc::Reply(ingestor_.ListHistory(*request, AliveWhile(context)), response);
  }

  Ingestor ingestor_;
};

}  // namespace

std::unique_ptr<IngestService> IngestService::Create(const std::shared_ptr<grpc::Channel>& graph,
                                                     const Options& options) {
  return std::make_unique<GrpcIngestService>(graph, options);
}

}  // namespace codelore::ingest
