#include "services/graph/backend/backend.h"

#include <algorithm>
#include <utility>

#include "services/graph/backend/graph_data.h"
#include "services/graph/backend/services.h"
#include "services/graph/inventory/inventory_service.h"
#include "services/graph/map/map_service.h"
#include "services/graph/usage/usage_service.h"

namespace codelore::graph {
namespace {

class AssembledBackend final : public Backend {
 public:
  explicit AssembledBackend(std::unique_ptr<GraphData> data)
      : data_(std::move(data)),
        upkeep_(&data_->store(), Retention()),
        snapshot_service_(NewSnapshotService(&data_->store(), &upkeep_)),
        history_service_(NewHistoryService(&data_->store())),
        usage_service_(NewUsageService(&data_->store())),
        inventory_service_(MakeInventoryService(data_->store())),
        map_service_(MakeMapService(data_->store())) {}

  SnapshotSource& snapshots() override { return data_->store(); }
  Store& store() override { return data_->store(); }
  uint64_t rebuilds() const override { return data_->rebuilds(); }
  std::vector<grpc::Service*> services() override {
    return {snapshot_service_.get(), history_service_.get(), usage_service_.get(),
            inventory_service_.get(), map_service_.get()};
  }

 private:
  const std::unique_ptr<GraphData> data_;
  Upkeep upkeep_;
  const std::unique_ptr<grpc::Service> snapshot_service_;
  const std::unique_ptr<grpc::Service> history_service_;
  const std::unique_ptr<grpc::Service> usage_service_;
  const std::unique_ptr<grpc::Service> inventory_service_;
  const std::unique_ptr<grpc::Service> map_service_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Backend>> Backend::Open(const std::filesystem::path& folder,
                                                       std::shared_ptr<storage::Volumes> volumes,
                                                       size_t snapshot_bytes) {
  GraphDataOptions options = {.volumes = std::move(volumes)};
  if (snapshot_bytes != 0) {
    MemoryBudget& memory = options.memory;
    memory.snapshots = snapshot_bytes;
    memory.manifests = std::min(memory.manifests, snapshot_bytes / 4);
    memory.texts = std::min(memory.texts, snapshot_bytes / 16);
  }
  ASSIGN_OR_RETURN(std::unique_ptr<GraphData> data, GraphData::Open(folder, options));
  return std::make_unique<AssembledBackend>(std::move(data));
}

storage::Schema Backend::Schema() { return GraphSchema(); }

}  // namespace codelore::graph
