// The release, as MCP's handshake and the command line report it.
#ifndef CODELORE_SERVICES_MCP_VERSION_H_
#define CODELORE_SERVICES_MCP_VERSION_H_

#include <string_view>

namespace codelore::mcp {

inline constexpr std::string_view kVersion = "1.0.0";

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_VERSION_H_
