// The tools that ask about code. Each turns its arguments into one request to the graph service,
// and leaves the wording to render/code.
#ifndef CODELORE_SERVICES_MCP_TOOLS_CODE_CODE_TOOLS_H_
#define CODELORE_SERVICES_MCP_TOOLS_CODE_CODE_TOOLS_H_

#include "services/mcp/tools/tool.h"

namespace codelore::mcp {

Tool ExploreTool();
Tool SearchTool();
Tool RelationsTool();
Tool ImpactTool();

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_TOOLS_CODE_CODE_TOOLS_H_
