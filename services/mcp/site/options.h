// How a front door's HTTP side is set up.
#ifndef CODELORE_SERVICES_MCP_SITE_OPTIONS_H_
#define CODELORE_SERVICES_MCP_SITE_OPTIONS_H_

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace codelore::v1 {
class Worktree;
}  // namespace codelore::v1

namespace codelore::web {

using ChannelWork = absl::FunctionRef<absl::Status(const std::shared_ptr<grpc::Channel>&)>;

// What /.well-known/codelore tells the command line, so that one URL also leads to gRPC.
struct Addresses {
  // As they were bound.
  int http_port = 0;
  int grpc_port = 0;
  // Only if the operator gave one.
  std::string grpc_url;
};

// Its functions run on many threads at once.
struct SiteOptions {
  // Runs `work` on a channel to the gateway, and returns its status.
  std::function<absl::Status(ChannelWork work)> with_gateway;
  // Gateway::Authenticate.
  std::function<absl::StatusOr<std::string>(std::string_view authorization)> authenticate;
  // Each service's state by its name, within a second or two. Any caller who is signed in sees it.
  std::function<std::map<std::string, absl::Status>()> health;
  // Unset over an embedded host.
  std::function<Addresses()> addresses;

  // How users reach it, such as "https://codelore.example.com". Default: as each request says.
  std::string public_url;
  // Where OAuth clients get their tokens, if anywhere.
  std::string oidc_issuer;
  // The tool sets that /mcp lists, unless its URL names others.
  std::vector<std::string> tool_sets;
  // Only over an embedded host: the working tree that all requests are about.
  std::shared_ptr<const v1::Worktree> worktree;
  // For work on the dashboard: a folder that is served in place of the built-in files.
  std::string dashboard_folder;
};

}  // namespace codelore::web

#endif  // CODELORE_SERVICES_MCP_SITE_OPTIONS_H_
