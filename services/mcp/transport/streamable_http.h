// MCP's Streamable HTTP transport, for both eras. It keeps nothing between requests, so any front
// door can answer any of them. The URL's `repo` names the default repository, and `tools` the sets
// to list.
#ifndef CODELORE_SERVICES_MCP_TRANSPORT_STREAMABLE_HTTP_H_
#define CODELORE_SERVICES_MCP_TRANSPORT_STREAMABLE_HTTP_H_

#include "absl/status/statusor.h"
#include "services/mcp/http/message.h"
#include "services/mcp/site/options.h"

namespace codelore::web {

// `site` must outlive the handler. INVALID_ARGUMENT if it names an unknown tool set.
absl::StatusOr<Handler> MakeMcpEndpoint(const SiteOptions& site);

}  // namespace codelore::web

#endif  // CODELORE_SERVICES_MCP_TRANSPORT_STREAMABLE_HTTP_H_
