// The HTTP headers in which a client repeats parts of its message, for proxies to route by.
#ifndef CODELORE_SERVICES_MCP_TRANSPORT_MIRRORED_HEADERS_H_
#define CODELORE_SERVICES_MCP_TRANSPORT_MIRRORED_HEADERS_H_

#include <optional>
#include <string_view>

#include "services/mcp/http/message.h"
#include "services/mcp/protocol/json_rpc.h"

namespace codelore::web {

// Whether the headers or the body say that the message is of the stateless era.
bool IsStateless(const Fields& headers, const mcp::Json& message);

// What `initialize` agreed on, as the headers say it.
std::string_view AgreedRevision(const Fields& headers);

// Why a message is refused for its headers or its revision; nothing if they are sound.
std::optional<mcp::RpcError> CheckMirroredHeaders(const Fields& headers, const mcp::Json& message);

}  // namespace codelore::web

#endif  // CODELORE_SERVICES_MCP_TRANSPORT_MIRRORED_HEADERS_H_
