// Reads the requests of one connection and writes their responses. This is the only code that knows
// cpp-httplib, of which it uses the parser and the writer. The library's own loop is left aside: it
// wakes every idle connection a hundred times a second, and bounds each read but not a request.
#ifndef CODELORE_SERVICES_MCP_HTTP_EXCHANGE_H_
#define CODELORE_SERVICES_MCP_HTTP_EXCHANGE_H_

#include <atomic>
#include <cstddef>

#include "services/mcp/http/browser_guard.h"
#include "services/mcp/http/connection.h"
#include "services/mcp/http/server.h"

namespace codelore::web {

// What all connections of a server share.
struct Commons {
  const ServerOptions& options;
  const BrowserGuard guard;
  // A descriptor that is readable once `draining` is set.
  const int stop;
  std::atomic<bool> draining = false;
  std::atomic<size_t> requests = 0;
  std::atomic<size_t> body_bytes = 0;
};

// Returns when the connection should close. One that is `surplus` gets a 503 and no more.
void ServeConnection(Connection& connection, Commons& commons, bool surplus);

}  // namespace codelore::web

#endif  // CODELORE_SERVICES_MCP_HTTP_EXCHANGE_H_
