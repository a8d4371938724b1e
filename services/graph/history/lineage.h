// What is kept of a symbol's history once the snapshots that show it have expired.
//
// Each change is filed under the version that it produced: the symbol's id with the hash of its
// text. Since it names the version before, the changes form chains that do not mix across branches.
// A removal is filed under the symbol's name.
#ifndef CODELORE_SERVICES_GRAPH_HISTORY_LINEAGE_H_
#define CODELORE_SERVICES_GRAPH_HISTORY_LINEAGE_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/v1/history.pb.h"
#include "services/graph/catalog/ref_catalog.h"
#include "services/graph/store/store.h"

namespace codelore::graph {

// Keeps the changes to symbols in one step between commits. It is idempotent.
absl::Status RecordLineage(Repository& repository, const RefCatalog::Step& step);

absl::Status ApplyPutLineage(const stored::Record& record, storage::Transaction& transaction);

// The recorded changes that led to this version of a symbol, newest first.
absl::StatusOr<std::vector<v1::LogEntry>> LineageOf(const Partition& partition,
                                                    const v1::NodeSummary& version);

// The recorded removals of symbols with this name, oldest first.
absl::StatusOr<std::vector<v1::LogEntry>> RemovalsOf(const Partition& partition,
                                                     std::string_view name);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_HISTORY_LINEAGE_H_
