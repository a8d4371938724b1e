// HistoryService.Stats.
#ifndef CODELORE_SERVICES_GRAPH_HISTORY_STATS_H_
#define CODELORE_SERVICES_GRAPH_HISTORY_STATS_H_

#include <cstdint>

#include "proto/v1/history.pb.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

// Sets the fields that describe the snapshot, with `limit` as in StatsRequest. Visits every edge.
v1::StatsResponse CountSnapshot(const Snapshot& snapshot, uint32_t limit);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_HISTORY_STATS_H_
