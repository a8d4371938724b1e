// MCP's stdio transport: one JSON-RPC message a line, in each direction.
#ifndef CODELORE_SERVICES_MCP_TRANSPORT_STDIO_H_
#define CODELORE_SERVICES_MCP_TRANSPORT_STDIO_H_

#include "services/mcp/protocol/session.h"

namespace codelore::mcp {

// Serves until `input` ends and every request has its reply. Tool calls run side by side, and each
// is answered when it is done. Once `output` fails, all calls are cancelled. SIGPIPE must be
// ignored.
void ServeStdio(Session& session, int input, int output);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_TRANSPORT_STDIO_H_
