// The two gRPC services over a store. Their arguments must outlive them.
#ifndef CODELORE_SERVICES_GRAPH_BACKEND_SERVICES_H_
#define CODELORE_SERVICES_GRAPH_BACKEND_SERVICES_H_

#include <memory>

#include "absl/status/statusor.h"
#include "grpcpp/impl/service_type.h"
#include "lib/rpc/rights.h"
#include "services/graph/backend/upkeep.h"
#include "services/graph/store/store.h"

namespace codelore::graph {

std::unique_ptr<grpc::Service> NewSnapshotService(Store* store, Upkeep* upkeep);
std::unique_ptr<grpc::Service> NewHistoryService(Store* store);

// The only way from a request to its repository, so that no RPC can forget to check rights.
inline absl::StatusOr<Repository*> Authorize(Store& store, const v1::RequestContext& context,
                                             v1::Access needed) {
  RETURN_IF_ERROR(rpc::CheckAccess(context, needed));
  Repository& repository = store.repository(context.repository());
  RETURN_IF_ERROR(repository.partition.held);
  return &repository;
}

// Sends one message of a server stream.
absl::Status Send(auto& stream, const auto& message) {
  return stream.Write(message) ? absl::OkStatus() : absl::CancelledError("the caller has gone");
}

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_BACKEND_SERVICES_H_
