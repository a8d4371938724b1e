// On a team server, a question to one repository's knowledge is also one to the whole team's.
#ifndef CODELORE_SERVICES_MCP_TOOLS_NOTES_TEAM_RECALL_H_
#define CODELORE_SERVICES_MCP_TOOLS_NOTES_TEAM_RECALL_H_

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "proto/v1/knowledge.pb.h"
#include "services/mcp/tools/tool_call.h"

namespace codelore::mcp {

// KnowledgeService.Recall, with the team's hits merged in and marked. If only the team's cannot be
// read, a warning says so.
absl::StatusOr<v1::RecallResponse> RecallWithTeam(const ToolCall& call, v1::RecallRequest request,
                                                  absl::Duration timeout);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_TOOLS_NOTES_TEAM_RECALL_H_
