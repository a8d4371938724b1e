// All that the front door serves over HTTP: /mcp, /api/v1, /webhooks, the metadata for OAuth
// clients, and the dashboard. It makes no rights: each call goes to the gateway with the caller's
// Authorization header.
#ifndef CODELORE_SERVICES_MCP_SITE_SITE_H_
#define CODELORE_SERVICES_MCP_SITE_SITE_H_

#include "absl/status/statusor.h"
#include "services/mcp/http/message.h"
#include "services/mcp/site/options.h"

namespace codelore::web {

// INVALID_ARGUMENT names the option that is wrong. It calls no service yet.
absl::StatusOr<Handler> MakeSite(SiteOptions options);

}  // namespace codelore::web

#endif  // CODELORE_SERVICES_MCP_SITE_SITE_H_
