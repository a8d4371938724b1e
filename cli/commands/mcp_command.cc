#include <unistd.h>

#include <cstdlib>
#include <string>
#include <thread>
#include <utility>

#include "absl/strings/str_split.h"
#include "cli/client.h"
#include "cli/commands/commands.h"
#include "cli/host/data_folder.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "services/mcp/protocol/session.h"
#include "services/mcp/render/printable.h"
#include "services/mcp/tools/tool_call.h"
#include "services/mcp/tools/tool_sets.h"
#include "services/mcp/transport/stdio.h"

namespace codelore::cli {
namespace {

// Clients give up after 30 or 60 seconds.
constexpr absl::Duration kIndexingWait = absl::Seconds(20);

class RemoteToolbox final : public mcp::Toolbox {
 public:
  RemoteToolbox(Client& client, std::vector<const mcp::Tool*> listed)
      : client_(client), listed_(std::move(listed)) {}

  std::vector<const mcp::Tool*> Listed() const override { return listed_; }

  absl::Status CheckExists(std::string_view name) const override {
    return mcp::FindTool(name).status();
  }

  mcp::ToolOutput Call(std::string_view name, std::string_view arguments_json,
                       mcp::Cancellation& cancellation) override {
    absl::StatusOr<v1::CallToolResponse> response = client_.CallTool(
        name, WithDefaults(arguments_json), {.wait = kIndexingWait, .cancellation = &cancellation});
    if (!response.ok()) {
      return {.text = mcp::Printable(std::string(response.status().message())), .is_error = true};
    }
    return {.text = std::move(*response->mutable_text()), .is_error = response->error_code() != 0};
  }

 private:
  // --repo, --rev, --at and --known-at hold for each call that does not say otherwise.
  std::string WithDefaults(std::string_view arguments_json) const {
    if (client_.snapshot_arguments() == "{}") return std::string(arguments_json);
    mcp::Json arguments = *mcp::ParseJson(client_.snapshot_arguments());
    if (const auto given = mcp::ParseJson(arguments_json); given.ok()) arguments.update(*given);
    return mcp::DumpJson(arguments);
  }

  Client& client_;
  const std::vector<const mcp::Tool*> listed_;
};

// Some clients start their servers in the home folder or in /, which nobody wants indexed unasked.
bool IsClearlyAProject(const std::filesystem::path& folder) {
  const auto checkout = FindCheckout(folder);
  const char* home = std::getenv("HOME");
  return checkout.has_value() && (home == nullptr || *checkout != home);
}

// So that the index is ready, or nearly, by the first question. That question reports any failure.
void StartIndexing(Client& client) {
  const auto resolve_without_waiting = [](mcp::ToolCall& call) -> absl::Status {
    ASSIGN_OR_RETURN(v1::ResolveRequest request, call.MakeResolveRequest());
    request.set_wait_ms(1);
    call.Resolve(request).IgnoreError();
    return absl::OkStatus();
  };
  client.Run(resolve_without_waiting).IgnoreError();
}

absl::Status RunMcp(const Invocation& invocation) {
  const std::vector<std::string> sets =
      absl::StrSplit(invocation.Value("tools"), ',', absl::SkipEmpty());
  ASSIGN_OR_RETURN(std::vector<const mcp::Tool*> listed, mcp::ToolsOfSets(sets));
  ASSIGN_OR_RETURN(const auto client, Client::Create(invocation, Client::Lifetime::kSession));
  std::jthread head_start;
  if (IsClearlyAProject(client->working_folder())) {
    head_start = std::jthread([&] { StartIndexing(*client); });
  }
  RemoteToolbox toolbox(*client, std::move(listed));
  mcp::Session session(toolbox);
  mcp::ServeStdio(session, STDIN_FILENO, STDOUT_FILENO);
  return absl::OkStatus();
}

}  // namespace

Command McpCommand() {
  return {.name = "mcp",
          .summary = "Serve the tools to an agent, over MCP on stdio",
          .examples = {"mcp", "mcp -C ~/src/shop --tools default,codelens"},
          .options = {Offering(mcp::ToolSetNames(), {"tools", Option::Kind::kValue, "SET,...",
                                                     "The tool sets to list (default)"})},
          .run = RunMcp};
}

}  // namespace codelore::cli
