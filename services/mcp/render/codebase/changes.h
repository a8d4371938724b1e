// Answers about how the graph changed.
#ifndef CODELORE_SERVICES_MCP_RENDER_CODEBASE_CHANGES_H_
#define CODELORE_SERVICES_MCP_RENDER_CODEBASE_CHANGES_H_

#include <string>

#include "services/mcp/render/answer.h"

namespace codelore::v1 {
class DiffResponse;
class LogResponse;
}  // namespace codelore::v1

namespace codelore::mcp {

// What may be broken comes first: dangling calls, then removals and new signatures.
Answer RenderDiff(v1::DiffResponse diff, const std::string& from_revision,
                  const std::string& to_revision);
Answer RenderLog(v1::LogResponse log);
Answer RenderMark(const std::string& name);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_RENDER_CODEBASE_CHANGES_H_
