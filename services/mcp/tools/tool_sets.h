// All tools, and the sets that clients choose from.
#ifndef CODELORE_SERVICES_MCP_TOOLS_TOOL_SETS_H_
#define CODELORE_SERVICES_MCP_TOOLS_TOOL_SETS_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "services/mcp/tools/tool.h"

namespace codelore::mcp {

// A tool of any set; it lives as long as the process. NOT_FOUND lists the tools.
absl::StatusOr<const Tool*> FindTool(std::string_view name);

// In a fixed order. No sets means "default". INVALID_ARGUMENT lists the sets.
absl::StatusOr<std::vector<const Tool*>> ToolsOfSets(absl::Span<const std::string> sets);

std::vector<std::string> ToolSetNames();

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_TOOLS_TOOL_SETS_H_
