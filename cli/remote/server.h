// The team server that a command is to ask, and how to reach it.
//
// Its address and credentials come from flags, then CODELORE_* variables, then the table [server]
// of the user's config. A repository's config can name none of them.
#ifndef CODELORE_CLI_REMOTE_SERVER_H_
#define CODELORE_CLI_REMOTE_SERVER_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/command.h"
#include "lib/rpc/tls.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace codelore::cli {

struct Server {
  // http:// or https:// for the front door, with no slash at the end; or grpc:// or grpcs://.
  std::string url;
  // Empty if there is none.
  std::string token;
  // Where the token was read, if from a file. Whoever renews it writes it there.
  std::string token_file;
  rpc::TlsFiles tls;
  // Whether a token and source code may cross a network unencrypted.
  bool allow_plaintext = false;
};

absl::StatusOr<std::string> ReadToken(const std::string& path);

std::vector<Option> ServerOptions();

// Nothing if no server is named, or with --local. It touches no network.
absl::StatusOr<std::optional<Server>> ServerOf(const Invocation& invocation);

// A channel to the server's public gRPC methods, which sends the token with each call. It asks the
// front door where they are. UNAVAILABLE if that cannot be reached.
absl::StatusOr<std::shared_ptr<grpc::Channel>> ConnectTo(const Server& server);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_REMOTE_SERVER_H_
