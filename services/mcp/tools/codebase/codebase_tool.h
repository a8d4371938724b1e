// The `codebase` tool: the index itself, its projects and its history.
#ifndef CODELORE_SERVICES_MCP_TOOLS_CODEBASE_CODEBASE_TOOL_H_
#define CODELORE_SERVICES_MCP_TOOLS_CODEBASE_CODEBASE_TOOL_H_

#include "services/mcp/tools/tool.h"

namespace codelore::mcp {

Tool CodebaseTool();

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_TOOLS_CODEBASE_CODEBASE_TOOL_H_
