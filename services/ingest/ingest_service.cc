#include "services/ingest/ingest_service.h"

#include <filesystem>
#include <system_error>

#include "services/ingest/indexing/ingestor.h"
#include "services/ingest/ingest_rpcs.h"

namespace codelore::ingest {
namespace {

CheckoutOptions ToCheckoutOptions(const IngestService::Options& options) {
  CheckoutOptions result;
  if (!options.may_watch) result.start_watcher = nullptr;
  std::error_code no_such_folder;
  result.data_folder = std::filesystem::canonical(options.data_folder, no_such_folder);
  return result;
}

class GrpcIngestService final : public IngestService {
 public:
  GrpcIngestService(const std::shared_ptr<grpc::Channel>& graph, const Options& options)
      : ingestor_(SnapshotStore(graph), ToCheckoutOptions(options), options.rebuilds) {}

  grpc::Service* service() override { return &rpcs_; }
  bool Busy() const override { return ingestor_.Busy(); }
  void Stop() override { ingestor_.Stop(); }

 private:
  Ingestor ingestor_;
  IngestRpcs<Ingestor> rpcs_{ingestor_};
};

}  // namespace

std::unique_ptr<IngestService> IngestService::Create(const std::shared_ptr<grpc::Channel>& graph,
                                                     const Options& options) {
  return std::make_unique<GrpcIngestService>(graph, options);
}

}  // namespace codelore::ingest
