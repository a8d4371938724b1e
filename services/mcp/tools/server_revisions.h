// What a revision means on a team server. In order: one of the caller's own marks; what it means in
// the caller's clone, which may take a private layer; what it means in the server's mirror.
#ifndef CODELORE_SERVICES_MCP_TOOLS_SERVER_REVISIONS_H_
#define CODELORE_SERVICES_MCP_TOOLS_SERVER_REVISIONS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "services/mcp/tools/tool_call.h"

namespace codelore::mcp {

// The result has no id while indexing goes on. It may ask the clone, as ToolCall::AskClone says.
absl::StatusOr<Snapshot> ResolveOnServer(ToolCall& call, v1::ResolveRequest request);

// The answer of the caller's clone. Null if the caller has no clone of that repository.
absl::StatusOr<const v1::CloneAnswer*> ConsultClone(ToolCall& call, std::string_view repository,
                                                    const v1::CloneQuestion& question);

// Whether the request's `rev` is a mark of the caller's. Its context has the repository's id.
absl::StatusOr<bool> IsOwnMark(const ToolCall& call, const v1::ResolveRequest& request);

// The ref that holds a mark. On a server, marks are personal.
std::string MarkRef(const ToolCall& call, std::string_view name);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_TOOLS_SERVER_REVISIONS_H_
