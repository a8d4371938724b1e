// Asks the graph service about the snapshot of one tool call.
#ifndef CODELORE_SERVICES_MCP_TOOLS_CODE_GRAPH_CLIENT_H_
#define CODELORE_SERVICES_MCP_TOOLS_CODE_GRAPH_CLIENT_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "proto/v1/graph.pb.h"
#include "services/mcp/tools/tool_call.h"

namespace codelore::mcp {

inline constexpr int kMaxDepth = 20;

// It must not outlive its call.
class GraphClient {
 public:
  // Resolves the call's snapshot. Pass any failure on.
  static absl::StatusOr<GraphClient> Open(ToolCall& call);

  const Snapshot& snapshot() const { return snapshot_; }

  // A `symbol` or `scope` as the graph service takes it: an absolute path in it becomes relative.
  absl::StatusOr<std::string> Relative(std::string_view argument) const;

  // The setting max_depth.
  int DefaultDepth() const;

  // The rows to fetch: those of the first page, if that is all that will be shown.
  v1::Window PageWindow() const;

  // Each fills in the request's context and snapshot.
  absl::StatusOr<v1::FindSymbolsResponse> Ask(v1::FindSymbolsRequest& request) const;
  absl::StatusOr<v1::SearchTextResponse> Ask(v1::SearchTextRequest& request) const;
  absl::StatusOr<v1::GetRelationsResponse> Ask(v1::GetRelationsRequest& request) const;
  absl::StatusOr<v1::GetImpactResponse> Ask(v1::GetImpactRequest& request) const;
  absl::StatusOr<v1::ExploreResponse> Ask(v1::ExploreRequest& request) const;

 private:
  GraphClient(const ToolCall& call, Snapshot snapshot)
      : call_(&call), snapshot_(std::move(snapshot)) {}

  const ToolCall* call_;
  Snapshot snapshot_;
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_TOOLS_CODE_GRAPH_CLIENT_H_
