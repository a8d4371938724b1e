#include "cli/server/host_port.h"

#include <arpa/inet.h>
#include <netinet/in.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace codelore::cli {
namespace {

bool IsHost(const std::string& host) {
  if (in6_addr address = {}; inet_pton(AF_INET6, host.c_str(), &address) == 1) return true;
  return !host.empty() && std::ranges::all_of(host, [](char letter) {
    return absl::ascii_isalnum(letter) || letter == '.' || letter == '-' || letter == '_';
  });
}

}  // namespace

std::optional<HostPort> HostPort::Parse(std::string_view text, std::string_view default_host) {
  std::string_view host = default_host;
  if (const size_t colon = text.rfind(':'); colon != std::string_view::npos) {
    host = text.substr(0, colon);
    if (absl::StrContains(host, ':') && !host.starts_with('[')) return std::nullopt;
    text.remove_prefix(colon + 1);
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  HostPort address = {.host = std::string(host)};
  if (!IsHost(address.host) || !absl::SimpleAtoi(text, &address.port)) return std::nullopt;
  if (address.port < 0 || address.port > 65535) return std::nullopt;
  return address;
}

std::string HostPort::ToString() const {
  return absl::StrContains(host, ':') ? absl::StrCat("[", host, "]:", port)
                                      : absl::StrCat(host, ":", port);
}

bool HostPort::IsLoopback() const {
  if (in_addr address = {}; inet_pton(AF_INET, host.c_str(), &address) == 1) {
    return ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET;
  }
  return host == "localhost" || host == "::1";
}

}  // namespace codelore::cli
