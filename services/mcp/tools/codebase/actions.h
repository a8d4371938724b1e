// The actions of the `codebase` tool. Each fetches what it needs and leaves the words to
// render/codebase.
#ifndef CODELORE_SERVICES_MCP_TOOLS_CODEBASE_ACTIONS_H_
#define CODELORE_SERVICES_MCP_TOOLS_CODEBASE_ACTIONS_H_

#include "absl/status/statusor.h"
#include "services/mcp/render/answer.h"

namespace codelore::mcp {

class ToolCall;

// configure.cc
absl::StatusOr<Answer> Configure(ToolCall& call);

// index_actions.cc
absl::StatusOr<Answer> Reindex(ToolCall& call);
absl::StatusOr<Answer> ShowStatus(ToolCall& call);
absl::StatusOr<Answer> ShowStats(ToolCall& call);
absl::StatusOr<Answer> ShowSource(ToolCall& call);

// history_actions.cc
absl::StatusOr<Answer> ShowDiff(ToolCall& call);
absl::StatusOr<Answer> ShowLog(ToolCall& call);
absl::StatusOr<Answer> SetMark(ToolCall& call);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_TOOLS_CODEBASE_ACTIONS_H_
