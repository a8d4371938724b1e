// HistoryService.Export.
#ifndef CODELORE_SERVICES_GRAPH_HISTORY_EXPORT_H_
#define CODELORE_SERVICES_GRAPH_HISTORY_EXPORT_H_

#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "proto/v1/history.pb.h"
#include "services/graph/store/snapshot.h"
#include "services/graph/store/store.h"

namespace codelore::graph {

using PartSink = absl::FunctionRef<absl::Status(const v1::GraphPart&)>;

// Gathers nodes and edges into parts of about one streamed message each.
class PartWriter {
 public:
  explicit PartWriter(PartSink sink) : sink_(sink) {}

  // Calls `fill` on an empty message.
  absl::Status AddNode(absl::FunctionRef<void(v1::ExportedNode&)> fill);
  absl::Status AddEdge(absl::FunctionRef<void(v1::ExportedEdge&)> fill);
  // Passes on what is left.
  absl::Status Flush();

 private:
  absl::Status Added(size_t bytes);

  PartSink sink_;
  v1::GraphPart part_;
  size_t bytes_ = 0;
};

absl::Status ExportGraph(const Snapshot& snapshot, PartSink sink);

// The same for a stored snapshot, except that an imported one comes back as it came.
absl::Status Export(Repository& repository, std::string_view snapshot, PartSink sink);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_HISTORY_EXPORT_H_
