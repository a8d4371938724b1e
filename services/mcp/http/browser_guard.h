// Keeps the pages of other sites from using the server through a visitor's browser.
#ifndef CODELORE_SERVICES_MCP_HTTP_BROWSER_GUARD_H_
#define CODELORE_SERVICES_MCP_HTTP_BROWSER_GUARD_H_

#include <optional>
#include <string>
#include <vector>

#include "services/mcp/http/message.h"
#include "services/mcp/http/server.h"

namespace codelore::web {

// Thread-safe.
class BrowserGuard {
 public:
  BrowserGuard(const ServerOptions& options, bool on_loopback);

  // The response to a request that goes no further: the refusal of its Host or Origin, or leave
  // for an allowed page to make its real request.
  std::optional<Response> Intercept(const Request& request) const;

  // The headers that a response has unless its handler sets them.
  Fields HeadersFor(const Request& request) const;

 private:
  bool AllowsHost(std::string_view host) const;
  bool IsListed(std::string_view origin) const;

  const bool any_host_;
  std::vector<std::string> hosts_;
  std::vector<std::string> origins_;
};

}  // namespace codelore::web

#endif  // CODELORE_SERVICES_MCP_HTTP_BROWSER_GUARD_H_
