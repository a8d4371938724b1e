// Keeps a collection on one replica from deleting what a writer on another relies on.
//
// Leases are local to a process, so among replicas the journal decides. A Collect is refused if
// another process has written since its collector began to look, and a PutManifest if another has
// collected since its writer began. Of two such records the later is always the one refused, on
// every replica, so nothing stored ever points at what is gone.
#ifndef CODELORE_SERVICES_GRAPH_STORE_TURNS_H_
#define CODELORE_SERVICES_GRAPH_STORE_TURNS_H_

#include "absl/status/statusor.h"
#include "lib/storage/transaction.h"
#include "services/graph/store/partition.h"

namespace codelore::graph {

// The value for a record's `began`, if its writer starts to look now.
absl::StatusOr<storage::Micros> TimeOfState(const Partition& partition);

// Part of applying every record. ABORTED if it is refused.
absl::Status TakeTurn(const stored::Record& record, storage::Micros time,
                      storage::Transaction& transaction);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_TURNS_H_
