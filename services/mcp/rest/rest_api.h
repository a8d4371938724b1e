// The REST API: each route of routes.cc is an RPC, with its messages as JSON.
#ifndef CODELORE_SERVICES_MCP_REST_REST_API_H_
#define CODELORE_SERVICES_MCP_REST_REST_API_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "services/mcp/http/message.h"
#include "services/mcp/site/options.h"

namespace codelore::web {

inline constexpr std::string_view kApiPrefix = "/api/v1";

// For paths that start with kApiPrefix. `site` must outlive the handler.
absl::StatusOr<Handler> MakeRestApi(const SiteOptions& site);

}  // namespace codelore::web

#endif  // CODELORE_SERVICES_MCP_REST_REST_API_H_
