// codelore.v1.MapService.
#ifndef CODELORE_SERVICES_GRAPH_MAP_MAP_SERVICE_H_
#define CODELORE_SERVICES_GRAPH_MAP_MAP_SERVICE_H_

#include <memory>

namespace grpc {
class Service;
}  // namespace grpc

namespace codelore::graph {

class SnapshotSource;

// `snapshots` must outlive the service.
std::unique_ptr<grpc::Service> MakeMapService(SnapshotSource& snapshots);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_MAP_MAP_SERVICE_H_
