// The gRPC services over a catalog, which must outlive them.
#ifndef CODELORE_SERVICES_GRAPH_REGISTRY_SERVICES_H_
#define CODELORE_SERVICES_GRAPH_REGISTRY_SERVICES_H_

#include <memory>

#include "absl/time/time.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace codelore::graph {

class Catalog;

std::unique_ptr<grpc::Service> MakeCatalogService(Catalog& catalog);
std::unique_ptr<grpc::Service> MakeAccessService(Catalog& catalog, absl::Duration audit_retention);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_REGISTRY_SERVICES_H_
