// The dashboard's files. They hold no data, so anybody may read them.
#ifndef CODELORE_SERVICES_MCP_SITE_DASHBOARD_H_
#define CODELORE_SERVICES_MCP_SITE_DASHBOARD_H_

#include "services/mcp/http/message.h"
#include "services/mcp/site/options.h"

namespace codelore::web {

Response ServeDashboard(const SiteOptions& site, const Request& request);

}  // namespace codelore::web

#endif  // CODELORE_SERVICES_MCP_SITE_DASHBOARD_H_
