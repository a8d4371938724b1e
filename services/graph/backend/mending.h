// Makes what was salvaged of a damaged index sound again.
#ifndef CODELORE_SERVICES_GRAPH_BACKEND_MENDING_H_
#define CODELORE_SERVICES_GRAPH_BACKEND_MENDING_H_

#include <string>

#include "absl/status/statusor.h"
#include "lib/storage/database.h"

namespace codelore::graph {

// A storage::Mender. It deletes the rows that do not decode, the snapshots that lack an object or
// their parent, and the marks of those. Other states of refs to them count as expired. So every
// snapshot that stays is whole, and ingest makes any other again when it is asked for.
absl::StatusOr<std::string> MendIndex(storage::Database& salvaged);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_BACKEND_MENDING_H_
