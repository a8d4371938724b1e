// The first credential of a server, with which its operator makes all others.
#ifndef CODELORE_SERVICES_MCP_GATEWAY_ADMIN_TOKEN_H_
#define CODELORE_SERVICES_MCP_GATEWAY_ADMIN_TOKEN_H_

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

namespace codelore::mcp {

// A random one, for GatewayOptions::admin_token.
std::string NewSecret();

// The text of a file, without the white space around it. It may not be empty.
absl::StatusOr<std::string> ReadAdminToken(const std::filesystem::path& file);

// If there is no such file, makes one with a new secret that only its owner can read.
absl::StatusOr<std::string> ReadOrCreateAdminToken(const std::filesystem::path& file);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_GATEWAY_ADMIN_TOKEN_H_
