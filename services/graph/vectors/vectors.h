// Semantic search for a host to run: what ranking asks, and the gRPC service of vectors.proto.
#ifndef CODELORE_SERVICES_GRAPH_VECTORS_VECTORS_H_
#define CODELORE_SERVICES_GRAPH_VECTORS_VECTORS_H_

#include <filesystem>
#include <memory>
#include <string_view>

#include "absl/status/status.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace codelore::graph {

class SemanticSearch;
class SnapshotSource;

struct VectorOptions {
  // For the stored vectors. It is made only once there is a model.
  std::filesystem::path folder;
  // A process that answers one command has no later to put work off to. It loads the model and the
  // stored vectors for its question, and makes none unless a call waits for them.
  bool long_lived = true;
};

class Vectors {
 public:
  // Does no work yet. `snapshots` must outlive the result.
  static std::unique_ptr<Vectors> Create(SnapshotSource& snapshots, const VectorOptions& options);

  virtual ~Vectors() = default;

  virtual SemanticSearch* search() = 0;
  virtual grpc::Service* service() = 0;

  // Deletes a repository's stored vectors.
  virtual absl::Status Forget(std::string_view repository) = 0;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_VECTORS_VECTORS_H_
