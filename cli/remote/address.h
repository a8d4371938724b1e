// The URLs by which users name a server.
#ifndef CODELORE_CLI_REMOTE_ADDRESS_H_
#define CODELORE_CLI_REMOTE_ADDRESS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace codelore::cli {

struct Address {
  // INVALID_ARGUMENT for any other scheme than those of Server::url, and for a URL with a password.
  // The message does not repeat the URL.
  static absl::StatusOr<Address> Parse(std::string_view url);

  bool IsLoopback() const;

  bool is_grpc = false;
  bool is_encrypted = false;
  // In small letters. An IPv6 address keeps its brackets.
  std::string host;
  int port = 0;
};

}  // namespace codelore::cli

#endif  // CODELORE_CLI_REMOTE_ADDRESS_H_
