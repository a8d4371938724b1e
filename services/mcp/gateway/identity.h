// Who a credential stands for.
#ifndef CODELORE_SERVICES_MCP_GATEWAY_IDENTITY_H_
#define CODELORE_SERVICES_MCP_GATEWAY_IDENTITY_H_

#include <string>
#include <vector>

#include "proto/v1/access.pb.h"

namespace codelore::mcp {

struct Identity {
  // Empty for a caller of whom nothing is known.
  std::string principal;
  // As in v1::AuditEntry.
  std::string credential = "none";
  std::vector<v1::Grant> grants;
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_GATEWAY_IDENTITY_H_
