// The REST API's description, made from the routes and from the API's own .proto files.
#ifndef CODELORE_SERVICES_MCP_REST_OPENAPI_H_
#define CODELORE_SERVICES_MCP_REST_OPENAPI_H_

#include <string>
#include <vector>

#include "services/mcp/rest/routes.h"

namespace codelore::web {

// An OpenAPI 3.1 document in JSON. It is the same on every server of one version.
std::string DescribeApi(const std::vector<Operation>& operations);

}  // namespace codelore::web

#endif  // CODELORE_SERVICES_MCP_REST_OPENAPI_H_
