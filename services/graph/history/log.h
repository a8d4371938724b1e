// HistoryService.Log.
#ifndef CODELORE_SERVICES_GRAPH_HISTORY_LOG_H_
#define CODELORE_SERVICES_GRAPH_HISTORY_LOG_H_

#include "absl/status/statusor.h"
#include "lib/rpc/call_scope.h"
#include "proto/v1/history.pb.h"
#include "services/graph/store/store.h"

namespace codelore::graph {

// Loads only the newest snapshot. Of the others it reads the files that changed where the symbol's
// own file did.
absl::StatusOr<v1::LogResponse> Log(Repository& repository, const v1::LogRequest& request,
                                    const rpc::CallScope& scope = {});

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_HISTORY_LOG_H_
