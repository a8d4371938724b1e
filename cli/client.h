// A command's way to the services: those of the data folder, as its owner, or a team server's.
#ifndef CODELORE_CLI_CLIENT_H_
#define CODELORE_CLI_CLIENT_H_

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "cli/command.h"
#include "cli/host/connector.h"
#include "cli/remote/server.h"
#include "proto/v1/mcp.pb.h"
#include "services/mcp/protocol/cancellation.h"

namespace codelore::mcp {
class ToolCall;
struct Caller;
}  // namespace codelore::mcp

namespace codelore::cli {

class RemoteSession;

struct CallOptions {
  // How long to wait for indexing before the answer is its progress; zero is without limit.
  absl::Duration wait;
  bool with_data = false;
  // A cancelled call fails with ABORTED.
  mcp::Cancellation* cancellation = nullptr;
};

// Thread-safe. It connects on first use, and again whenever the host has gone.
class Client {
 public:
  enum class Lifetime { kOneCommand, kSession };

  static absl::StatusOr<std::unique_ptr<Client>> Create(const Invocation& invocation,
                                                        Lifetime lifetime = Lifetime::kOneCommand);
  // For the data folder's services, even if a server is named.
  static absl::StatusOr<std::unique_ptr<Client>> CreateLocal(const Invocation& invocation);
  ~Client();

  // A failure of the tool is part of the response.
  absl::StatusOr<v1::CallToolResponse> CallTool(std::string_view tool, std::string_view arguments,
                                                const CallOptions& options);

  // For work that no tool does, such as streams. `work` gets a call whose arguments are the common
  // options, and may run several times, as Connector::Run says.
  absl::Status Run(absl::FunctionRef<absl::Status(mcp::ToolCall&)> work);

  // For work that concerns no project. It too may run several times. A team server sets the rights
  // in each request itself, and the data folder's services take those of rpc::OwnerContext.
  absl::Status WithChannel(absl::FunctionRef<absl::Status(const Channel&)> work);

  // Null unless it asks a team server.
  const Server* server() const;
  const std::filesystem::path& working_folder() const { return working_folder_; }
  // A JSON object with --repo, --rev, --at and --known-at as tool arguments.
  const std::string& snapshot_arguments() const { return snapshot_arguments_; }

 private:
  Client();

  static absl::StatusOr<std::unique_ptr<Client>> Create(const Invocation& invocation,
                                                        Lifetime lifetime,
                                                        std::optional<Server> server);
  absl::StatusOr<v1::CallToolResponse> CallOnServer(v1::CallToolRequest& request,
                                                    const CallOptions& options);
  mcp::Caller CallerOf(std::string repository, v1::Clone clone) const;

  // One of the two is set.
  std::unique_ptr<Connector> connector_;
  std::unique_ptr<RemoteSession> remote_;
  Lifetime lifetime_ = Lifetime::kOneCommand;
  std::filesystem::path working_folder_;
  v1::Worktree worktree_;
  std::string snapshot_arguments_;
};

}  // namespace codelore::cli

#endif  // CODELORE_CLI_CLIENT_H_
