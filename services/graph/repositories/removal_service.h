// The service of proto/v1/removal.proto, ready to be put on a gRPC server.
#ifndef CODELORE_SERVICES_GRAPH_REPOSITORIES_REMOVAL_SERVICE_H_
#define CODELORE_SERVICES_GRAPH_REPOSITORIES_REMOVAL_SERVICE_H_

#include <memory>

namespace grpc {
class Channel;
class Service;
}  // namespace grpc

namespace codelore::graph {

class Store;
class Vectors;

// `store` and `vectors` must outlive the result. `knowledge` reaches a KnowledgeService.
std::unique_ptr<grpc::Service> MakeRemovalService(Store& store, Vectors& vectors,
                                                  const std::shared_ptr<grpc::Channel>& knowledge);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_REPOSITORIES_REMOVAL_SERVICE_H_
