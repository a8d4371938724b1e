// The names that a mark may have.
#ifndef CODELORE_SERVICES_MCP_TOOLS_MARK_NAME_H_
#define CODELORE_SERVICES_MCP_TOOLS_MARK_NAME_H_

#include <string_view>

#include "absl/status/status.h"

namespace codelore::mcp {

// `rev` looks for a mark before it asks git, so a mark may not look like HEAD or use git's
// operators. INVALID_ARGUMENT gives the rules.
absl::Status CheckMarkName(std::string_view name);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_TOOLS_MARK_NAME_H_
