// Where a server listens.
#ifndef CODELORE_CLI_SERVER_HOST_PORT_H_
#define CODELORE_CLI_SERVER_HOST_PORT_H_

#include <optional>
#include <string>
#include <string_view>

namespace codelore::cli {

struct HostPort {
  // From "HOST:PORT" or "[IPV6]:PORT"; or from "PORT", if there is a default host.
  static std::optional<HostPort> Parse(std::string_view text, std::string_view default_host = "");

  std::string ToString() const;
  // By its spelling alone, since what a name resolves to can change.
  bool IsLoopback() const;

  // An IPv6 address has no brackets.
  std::string host = "127.0.0.1";
  int port = 0;
};

}  // namespace codelore::cli

#endif  // CODELORE_CLI_SERVER_HOST_PORT_H_
