// Frees what no snapshot needs any more, and keeps the snapshots in use quick to load.
#ifndef CODELORE_SERVICES_GRAPH_STORE_COLLECTOR_H_
#define CODELORE_SERVICES_GRAPH_STORE_COLLECTOR_H_

#include <string>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/time/time.h"
#include "services/graph/store/store.h"

namespace codelore::graph {

struct Roots {
  // Every snapshot that a ref names, at any moment that has not expired.
  absl::flat_hash_set<std::string> named;
  // Those that refs name now. Only their bases keep a saved segment.
  absl::flat_hash_set<std::string> present;
  // OBJECT_KIND_CHECKOUT objects that are older go.
  absl::Time checkouts_since = absl::InfinitePast();
  // TimeOfState, from before the refs were read.
  storage::Micros began = 0;
};

// Keeps the roots, whatever is held or was stored within a lease's period, and all that those need:
// ancestors, records, texts, facts, and the bases of differences. Deletes the rest. Whoever names a
// snapshot after `roots` were read must hold it first. Other work on the repository waits while
// keys are scanned. Only one call at a time may run for a repository. A replica that does not lead
// deletes only its saved segments.
absl::Status CollectGarbage(Repository& repository, const Roots& roots);

// Deletes all that is stored of the repository, and returns once it has left this replica's files.
absl::Status EraseRepository(Repository& repository);
absl::Status ApplyEraseRepository(const stored::Record& record, storage::Transaction& transaction);

// Makes a snapshot a base if so much has changed over its own that loading it has become slow.
absl::Status RebaseIfWorthwhile(Repository& repository, std::string_view snapshot);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_COLLECTOR_H_
