// GraphService.SearchText and GraphService.ReadSource: the questions about stored text.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_TEXT_SEARCH_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_TEXT_SEARCH_H_

#include "absl/status/statusor.h"
#include "lib/rpc/call_scope.h"
#include "proto/v1/graph.pb.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

// Stops at 10,000 matching lines.
absl::StatusOr<v1::SearchTextResponse> SearchText(const Snapshot& snapshot,
                                                  const v1::SearchTextRequest& request,
                                                  const rpc::CallScope& call);

absl::StatusOr<v1::ReadSourceResponse> ReadSource(const Snapshot& snapshot,
                                                  const v1::ReadSourceRequest& request);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_TEXT_SEARCH_H_
