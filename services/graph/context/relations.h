// GraphService.GetRelations.
#ifndef CODELORE_SERVICES_GRAPH_CONTEXT_RELATIONS_H_
#define CODELORE_SERVICES_GRAPH_CONTEXT_RELATIONS_H_

#include "absl/status/statusor.h"
#include "lib/rpc/call_scope.h"
#include "proto/v1/graph.pb.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

absl::StatusOr<v1::GetRelationsResponse> GetRelations(const Snapshot& snapshot,
                                                      const v1::GetRelationsRequest& request,
                                                      const rpc::CallScope& call);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_CONTEXT_RELATIONS_H_
