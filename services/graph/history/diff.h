// HistoryService.Diff.
#ifndef CODELORE_SERVICES_GRAPH_HISTORY_DIFF_H_
#define CODELORE_SERVICES_GRAPH_HISTORY_DIFF_H_

#include "absl/status/statusor.h"
#include "proto/v1/history.pb.h"
#include "services/graph/store/store.h"

namespace codelore::graph {

absl::StatusOr<v1::DiffResponse> Diff(Repository& repository, const v1::DiffRequest& request);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_HISTORY_DIFF_H_
