// A command's way to the services, as the owner of the data folder.
#ifndef CODELORE_CLI_CLIENT_H_
#define CODELORE_CLI_CLIENT_H_

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "cli/command.h"
#include "cli/host/connector.h"
#include "proto/v1/mcp.pb.h"
#include "services/mcp/protocol/cancellation.h"

namespace codelore::mcp {
class ToolCall;
}  // namespace codelore::mcp

namespace codelore::cli {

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

  // A failure of the tool is part of the response.
  absl::StatusOr<v1::CallToolResponse> CallTool(std::string_view tool, std::string_view arguments,
                                                const CallOptions& options);

  // For work that no tool does, such as streams. `work` gets a call whose arguments are the common
  // options, and may run several times, as Connector::Run says.
  absl::Status Run(absl::FunctionRef<absl::Status(mcp::ToolCall&)> work);

  const std::filesystem::path& working_folder() const { return working_folder_; }
  // A JSON object with --repo, --rev, --at and --known-at as tool arguments.
  const std::string& snapshot_arguments() const { return snapshot_arguments_; }

 private:
  Client(std::filesystem::path data_folder, Hosting hosting)
      : connector_(std::move(data_folder), hosting) {}

  Connector connector_;
  std::filesystem::path working_folder_;
  v1::Worktree worktree_;
  std::string snapshot_arguments_;
};

}  // namespace codelore::cli

#endif  // CODELORE_CLI_CLIENT_H_
