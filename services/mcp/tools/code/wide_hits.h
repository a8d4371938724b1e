// What each repository adds to a search of several. The requests lack only a snapshot.
#ifndef CODELORE_SERVICES_MCP_TOOLS_CODE_WIDE_HITS_H_
#define CODELORE_SERVICES_MCP_TOOLS_CODE_WIDE_HITS_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "proto/v1/graph.pb.h"
#include "services/mcp/tools/code/wide_search.h"

namespace codelore::mcp {

// `search_scope` is the argument searchScope.
absl::StatusOr<WideHits> FindInOne(const ToolCall& call, const GraphClient& graph,
                                   v1::FindSymbolsRequest request, std::string_view search_scope);

absl::StatusOr<WideHits> SearchTextInOne(const GraphClient& graph, v1::SearchTextRequest request);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_TOOLS_CODE_WIDE_HITS_H_
