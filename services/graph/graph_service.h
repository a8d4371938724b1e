// The gRPC face of search, relations and impact; proto/v1/graph.proto describes it.
#ifndef CODELORE_SERVICES_GRAPH_GRAPH_SERVICE_H_
#define CODELORE_SERVICES_GRAPH_GRAPH_SERVICE_H_

#include <memory>

namespace grpc {
class Service;
}  // namespace grpc

namespace codelore::graph {

class SnapshotSource;

// `snapshots` must outlive the service.
std::unique_ptr<grpc::Service> MakeGraphService(SnapshotSource& snapshots);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_GRAPH_SERVICE_H_
