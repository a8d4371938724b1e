// The repositories that a caller can name in `repo`.
#ifndef CODELORE_SERVICES_MCP_TOOLS_REPOSITORIES_H_
#define CODELORE_SERVICES_MCP_TOOLS_REPOSITORIES_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/mcp/tools/tool_call.h"

namespace codelore::mcp {

struct NamedRepository {
  std::string name;
  // What names it in `repo` beyond doubt: its id on a server, and else its folder.
  std::string key;
};

// On a server those that the caller may read; else the configured projects, and the caller's own.
absl::StatusOr<std::vector<NamedRepository>> ListRepositories(const ToolCall& call);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_TOOLS_REPOSITORIES_H_
