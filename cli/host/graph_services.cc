#include "cli/host/graph_services.h"

#include <utility>

#include "cli/host/data_folder.h"
#include "grpcpp/impl/service_type.h"
#include "services/graph/cypher/service/query_service.h"
#include "services/graph/graph_service.h"
#include "services/graph/selection/selection_service.h"

namespace codelore::cli {

GraphServices::GraphServices(std::unique_ptr<graph::Backend> backend,
                             const std::filesystem::path& data_folder,
                             const std::shared_ptr<grpc::Channel>& knowledge, bool long_lived)
    : backend_(std::move(backend)),
      vectors_(graph::Vectors::Create(
          backend_->snapshots(), {.folder = data_folder / kVectorsName, .long_lived = long_lived})),
      notes_(graph::Notes::Create(backend_->store(), knowledge)),
      graph_service_(graph::MakeGraphService(backend_->snapshots(), vectors_->search())),
      selection_service_(graph::MakeSelectionService(backend_->snapshots())),
      query_service_(graph::MakeQueryService(backend_->snapshots(), notes_->source())) {}

GraphServices::~GraphServices() = default;

std::vector<grpc::Service*> GraphServices::services() const {
  std::vector<grpc::Service*> all = backend_->services();
  all.insert(all.end(), {vectors_->service(), notes_->service(), graph_service_.get(),
                         selection_service_.get(), query_service_.get()});
  return all;
}

}  // namespace codelore::cli
