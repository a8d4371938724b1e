// A snapshot's edges, summed by the files at their ends. Maps of folders are made from these, since
// reading every edge takes far longer than a person waits between two clicks.
#ifndef CODELORE_SERVICES_GRAPH_MAP_FILE_LINKS_H_
#define CODELORE_SERVICES_GRAPH_MAP_FILE_LINKS_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

struct FileLink {
  // Indexes into Snapshot::Files().
  uint32_t from;
  uint32_t to;
  uint32_t count;
  uint8_t kind;
  uint8_t certainty;
};

// The result holds for every snapshot with the same id. `go_on` is asked for each file, from
// several threads, and its failure ends the work.
absl::StatusOr<std::vector<FileLink>> CountFileLinks(const Snapshot& snapshot,
                                                     absl::FunctionRef<absl::Status()> go_on);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_MAP_FILE_LINKS_H_
