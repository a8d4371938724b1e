// McpService.CallTool for a caller in the same process, which saves a call and a thread.
#ifndef CODELORE_SERVICES_MCP_TOOL_RUNNER_H_
#define CODELORE_SERVICES_MCP_TOOL_RUNNER_H_

#include "absl/status/statusor.h"
#include "lib/rpc/call_scope.h"

namespace codelore::v1 {
class CallToolRequest;
class CallToolResponse;
}  // namespace codelore::v1

namespace codelore::mcp {

// Thread-safe. It takes the rights in a request at their word.
class ToolRunner {
 public:
  virtual ~ToolRunner() = default;

  virtual absl::StatusOr<v1::CallToolResponse> Run(const v1::CallToolRequest& request,
                                                   const rpc::CallScope& scope) = 0;
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_TOOL_RUNNER_H_
