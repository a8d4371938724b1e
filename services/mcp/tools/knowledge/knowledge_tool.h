// The `knowledge` tool.
#ifndef CODELORE_SERVICES_MCP_TOOLS_KNOWLEDGE_KNOWLEDGE_TOOL_H_
#define CODELORE_SERVICES_MCP_TOOLS_KNOWLEDGE_KNOWLEDGE_TOOL_H_

#include <string_view>

#include "services/mcp/tools/tool.h"

namespace codelore::mcp {

Tool KnowledgeTool();

// Whether a call with these JSON arguments is one of the action "add", which may name a file.
bool AddsDocument(std::string_view arguments_json);

// The same for a person at the command line, who may also name any file, and has the actions
// `erase` and `import`. It is in no set, so no agent can call it.
Tool PersonalKnowledgeTool();

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_TOOLS_KNOWLEDGE_KNOWLEDGE_TOOL_H_
