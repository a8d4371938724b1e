#include "services/mcp/http/browser_guard.h"

#include <arpa/inet.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "services/mcp/json/json.h"

namespace codelore::web {
namespace {

// In lower case, and without the port.
std::string NameIn(std::string_view host) {
  const size_t colon = host.rfind(':');
  const bool has_port = colon != std::string_view::npos &&
                        std::ranges::all_of(host.substr(colon + 1), absl::ascii_isdigit);
  return absl::AsciiStrToLower(has_port ? host.substr(0, colon) : host);
}

bool IsLoopbackName(const std::string& name) {
  in_addr address{};
  return name == "localhost" || name == "[::1]" ||
         (inet_pton(AF_INET, name.c_str(), &address) == 1 && name.starts_with("127."));
}

bool IsWellFormed(std::string_view host) {
  return std::ranges::all_of(host, [](char letter) {
    return absl::ascii_isalnum(letter) || absl::StrContains(".-_:[]", letter);
  });
}

// The scheme is not compared, since a proxy may have ended TLS.
bool IsOwnPage(std::string_view origin, std::string_view host) {
  return (absl::ConsumePrefix(&origin, "https://") || absl::ConsumePrefix(&origin, "http://")) &&
         absl::EqualsIgnoreCase(origin, host);
}

Response Forbid(std::string_view header, std::string_view value) {
  return ErrorResponse(absl::PermissionDeniedError(
      absl::StrCat("this server does not allow the ", header, " ", mcp::Quoted(value))));
}

}  // namespace

BrowserGuard::BrowserGuard(const ServerOptions& options, bool on_loopback)
    : any_host_(!on_loopback && options.allowed_hosts.empty()) {
  for (const std::string& host : options.allowed_hosts) hosts_.push_back(NameIn(host));
  for (const std::string& origin : options.allowed_origins) {
    // A browser leaves out any path, and the scheme's usual port.
    const size_t host = origin.find("://");
    std::string_view bare = origin;
    if (host != std::string::npos) bare = bare.substr(0, bare.find('/', host + 3));
    absl::ConsumeSuffix(&bare, bare.starts_with("https:") ? ":443" : ":80");
    origins_.push_back(absl::AsciiStrToLower(bare));
  }
}

std::optional<Response> BrowserGuard::Intercept(const Request& request) const {
  const std::string_view host = ValueOf(request.headers, "host");
  if (!AllowsHost(host)) return Forbid("Host", host);
  const std::string_view origin = ValueOf(request.headers, "origin");
  if (origin.empty()) return std::nullopt;
  if (!IsListed(origin) && !IsOwnPage(origin, host)) return Forbid("Origin", origin);
  if (request.method != "OPTIONS") return std::nullopt;
  return Response{.status = 204,
                  .headers = {{"Access-Control-Allow-Methods", "GET, POST, DELETE"},
                              {"Access-Control-Allow-Headers", "Authorization, *"},
                              {"Access-Control-Max-Age", "600"}}};
}

Fields BrowserGuard::HeadersFor(const Request& request) const {
  Fields headers = {{"Cache-Control", "no-store"},
                    {"Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'"},
                    {"Referrer-Policy", "no-referrer"},
                    {"X-Content-Type-Options", "nosniff"}};
  if (const std::string_view origin = ValueOf(request.headers, "origin"); IsListed(origin)) {
    headers.emplace_back("Access-Control-Allow-Origin", origin);
    headers.emplace_back("Access-Control-Expose-Headers", "*");
    headers.emplace_back("Vary", "Origin");
  }
  return headers;
}

bool BrowserGuard::AllowsHost(std::string_view host) const {
  // Every browser sends a Host, but some load balancers' probes do not.
  if (host.empty()) return true;
  if (!IsWellFormed(host)) return false;
  const std::string name = NameIn(host);
  return any_host_ || IsLoopbackName(name) || std::ranges::count(hosts_, name) > 0;
}

bool BrowserGuard::IsListed(std::string_view origin) const {
  return !origin.empty() && std::ranges::count(origins_, absl::AsciiStrToLower(origin)) > 0;
}

}  // namespace codelore::web
