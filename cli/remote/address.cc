#include "cli/remote/address.h"

#include <arpa/inet.h>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "re2/re2.h"

namespace codelore::cli {

absl::StatusOr<Address> Address::Parse(std::string_view url) {
  static constexpr LazyRE2 kUrl = {
      R"((http|grpc)(s?)://([\w.-]+|\[[0-9A-Fa-f:.]+\])(?::(\d{1,5}))?(?:/[\w.~/-]*)?)"};
  std::string scheme;
  std::string secure;
  std::string port;
  Address address;
  if (RE2::FullMatch(url, *kUrl, &scheme, &secure, &address.host, &port)) {
    absl::AsciiStrToLower(&address.host);
    address.is_grpc = scheme == "grpc";
    address.is_encrypted = !secure.empty();
    address.port = address.is_encrypted ? 443 : 80;
    if (!port.empty() && !absl::SimpleAtoi(port, &address.port)) address.port = 0;
  }
  if (address.port >= 1 && address.port <= UINT16_MAX) return address;
  return absl::InvalidArgumentError(
      "a server's URL looks like https://codelore.example.com or http://127.0.0.1:7420, and holds "
      "no user, token or query");
}

bool Address::IsLoopback() const {
  in_addr number{};
  if (inet_pton(AF_INET, host.c_str(), &number) == 1) return ntohl(number.s_addr) >> 24 == 127;
  return host == "localhost" || host == "[::1]";
}

}  // namespace codelore::cli
