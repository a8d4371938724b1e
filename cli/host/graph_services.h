// The graph service, assembled alike for the embedded shape and for a server.
#ifndef CODELORE_CLI_HOST_GRAPH_SERVICES_H_
#define CODELORE_CLI_HOST_GRAPH_SERVICES_H_

#include <filesystem>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "services/graph/backend/backend.h"
#include "services/graph/notes/notes.h"
#include "services/graph/vectors/vectors.h"

namespace codelore::cli {

// Destroy it only after the server that runs its services has shut down.
class GraphServices {
 public:
  // `knowledge` reaches KnowledgeService. `long_lived` is as in graph::VectorOptions.
  GraphServices(std::unique_ptr<graph::Backend> backend, const std::filesystem::path& data_folder,
                const std::shared_ptr<grpc::Channel>& knowledge, bool long_lived);
  ~GraphServices();

  std::vector<grpc::Service*> services() const;
  graph::Store& store() const { return backend_->store(); }
  uint64_t rebuilds() const { return backend_->rebuilds(); }
  graph::Vectors& vectors() const { return *vectors_; }

 private:
  const std::unique_ptr<graph::Backend> backend_;
  const std::unique_ptr<graph::Vectors> vectors_;
  const std::unique_ptr<graph::Notes> notes_;
  const std::unique_ptr<grpc::Service> graph_service_;
  const std::unique_ptr<grpc::Service> selection_service_;
  const std::unique_ptr<grpc::Service> query_service_;
};

}  // namespace codelore::cli

#endif  // CODELORE_CLI_HOST_GRAPH_SERVICES_H_
