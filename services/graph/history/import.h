// HistoryService.Import.
//
// Queries read an imported graph as FileGraphs, like any other. Those cannot hold all that an
// export may say, such as foreign ids and properties, so the graph is also kept as it came.
#ifndef CODELORE_SERVICES_GRAPH_HISTORY_IMPORT_H_
#define CODELORE_SERVICES_GRAPH_HISTORY_IMPORT_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/v1/history.pb.h"
#include "services/graph/store/store.h"

namespace codelore::graph {

// Gathers a graph in memory. Not thread-safe.
class Importer {
 public:
  // Of all parts together, as they travel.
  static constexpr size_t kMaxBytes = size_t{1} << 30;

  // RESOURCE_EXHAUSTED past kMaxBytes.
  absl::Status Add(v1::GraphPart part);

  // Stores nothing unless the whole graph is sound. An empty `revision` stands for the mark's name.
  absl::StatusOr<v1::ImportResponse> Finish(Repository& repository, std::string_view mark,
                                            std::string_view revision) &&;

 private:
  absl::Status Check() const;
  void Sort();
  absl::StatusOr<std::vector<std::string>> Serialize() const;

  std::vector<v1::ExportedNode> nodes_;
  std::vector<v1::ExportedEdge> edges_;
  size_t bytes_ = 0;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_HISTORY_IMPORT_H_
