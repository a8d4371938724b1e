#include "cli/client.h"

#include <cstdlib>
#include <utility>

#include "absl/memory/memory.h"
#include "cli/common_options.h"
#include "cli/host/data_folder.h"
#include "cli/remote/session.h"
#include "lib/encoding/file_name.h"
#include "lib/rpc/rights.h"
#include "lib/rpc/status.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "proto/v1/mcp.grpc.pb.h"
#include "services/mcp/tools/knowledge/knowledge_tool.h"
#include "services/mcp/tools/projects.h"
#include "services/mcp/tools/run_tool.h"
#include "services/mcp/tools/tool.h"
#include "services/mcp/tools/tool_call.h"
#include "services/mcp/tools/tool_sets.h"

namespace codelore::cli {
namespace {

absl::StatusOr<v1::CallToolResponse> Send(const Channel& channel,
                                          const v1::CallToolRequest& request,
                                          const CallOptions& options) {
  mcp::Cancellation never;
  mcp::Cancellation& cancellation = options.cancellation != nullptr ? *options.cancellation : never;
  const auto context = rpc::CallScope().NewContext(rpc::kIndexingTimeout);
  cancellation.SetInterrupt([&] { context->TryCancel(); });
  v1::CallToolResponse response;
  const grpc::Status status =
      v1::McpService::Stub(channel).CallTool(context.get(), request, &response);
  cancellation.SetInterrupt(nullptr);
  if (cancellation.cancelled()) return absl::AbortedError("cancelled");
  RETURN_IF_ERROR(rpc::FromGrpc(status));
  return response;
}

std::string NamedRepository(const Invocation& invocation) {
  const char* variable = std::getenv("CODELORE_REPO");
  return invocation.Has("repo") || variable == nullptr ? invocation.Value("repo") : variable;
}

mcp::Backends ServerBackends(const Channel& channel) {
  return {.ingest = channel, .graph = channel, .knowledge = channel, .place = mcp::Place::kClient};
}

// Whether the call reads or writes files of this machine, and so cannot run on a server.
bool NeedsLocalFiles(const v1::CallToolRequest& request) {
  if (request.tool() == "codelens_clear_config") return true;
  return request.tool() == "knowledge" && mcp::AddsDocument(request.arguments());
}

absl::StatusOr<v1::CallToolResponse> RunHere(const v1::CallToolRequest& request,
                                             const Channel& channel, const mcp::Caller& caller) {
  ASSIGN_OR_RETURN(const mcp::Tool* tool, mcp::FindTool(request.tool()));
  const mcp::ToolResult result =
      mcp::RunTool(*tool, request.arguments(), ServerBackends(channel), caller, rpc::CallScope(),
                   request.with_data() ? mcp::Form::kTextAndData : mcp::Form::kText);
  if (result.code == absl::StatusCode::kUnavailable) return absl::UnavailableError(result.text);
  v1::CallToolResponse response;
  response.set_text(result.text);
  response.set_error_code(static_cast<int>(result.code));
  response.set_cursor(result.cursor);
  response.set_data(result.data);
  if (result.question.has_value()) *response.mutable_question() = *result.question;
  return response;
}

}  // namespace

Client::Client() = default;
Client::~Client() = default;

absl::StatusOr<std::unique_ptr<Client>> Client::Create(const Invocation& invocation,
                                                       Lifetime lifetime) {
  ASSIGN_OR_RETURN(std::optional<Server> server, ServerOf(invocation));
  return Create(invocation, lifetime, std::move(server));
}

absl::StatusOr<std::unique_ptr<Client>> Client::CreateLocal(const Invocation& invocation) {
  return Create(invocation, Lifetime::kOneCommand, /*server=*/std::nullopt);
}

absl::StatusOr<std::unique_ptr<Client>> Client::Create(const Invocation& invocation,
                                                       Lifetime lifetime,
                                                       std::optional<Server> server) {
  auto client = absl::WrapUnique(new Client());
  client->lifetime_ = lifetime;
  ASSIGN_OR_RETURN(client->working_folder_, WorkingFolder(invocation));
  ASSIGN_OR_RETURN(*client->worktree_.mutable_settings(), CallerSettings(invocation));
  client->snapshot_arguments_ = mcp::DumpJson(SnapshotArguments(invocation));
  if (server.has_value()) {
    v1::Settings& settings = *client->worktree_.mutable_settings();
    client->remote_ = std::make_unique<RemoteSession>(
        *std::move(server), SessionOptions{.folder = client->working_folder_,
                                           .repository = NamedRepository(invocation),
                                           .settings = settings,
                                           .is_long = lifetime == Lifetime::kSession});
    // All share one index, so only the settings of an answer count there.
    v1::Settings of_answers;
    if (settings.has_max_depth()) of_answers.set_max_depth(settings.max_depth());
    if (settings.has_max_tokens()) of_answers.set_max_tokens(settings.max_tokens());
    settings = std::move(of_answers);
    return client;
  }
  ASSIGN_OR_RETURN(std::filesystem::path data_folder, DataFolder(invocation));
  const Hosting here = lifetime == Lifetime::kSession ? Hosting::kHere : Hosting::kHereBriefly;
  client->connector_ = std::make_unique<Connector>(
      std::move(data_folder), invocation.Flag("no-daemon") ? here : Hosting::kBackground);
  client->worktree_.set_path(EscapeFileName(client->working_folder_.native()));
  return client;
}

const Server* Client::server() const { return remote_ ? &remote_->server() : nullptr; }

absl::Status Client::WithChannel(absl::FunctionRef<absl::Status(const Channel&)> work) {
  return remote_ ? remote_->WithChannel(work) : connector_->Run(work);
}

absl::StatusOr<v1::CallToolResponse> Client::CallTool(std::string_view tool,
                                                      std::string_view arguments,
                                                      const CallOptions& options) {
  v1::CallToolRequest request;
  *request.mutable_worktree() = worktree_;
  request.set_tool(tool);
  request.set_arguments(arguments);
  request.set_wait_ms(absl::ToInt64Milliseconds(options.wait));
  request.set_with_data(options.with_data);
  const char* uncounted = std::getenv("CODELORE_UNCOUNTED");
  request.set_uncounted(uncounted != nullptr && std::string_view(uncounted) == "1");
  if (remote_) return CallOnServer(request, options);

  *request.mutable_context() = rpc::OwnerContext();
  absl::StatusOr<v1::CallToolResponse> response;
  RETURN_IF_ERROR(connector_->Run([&](const Channel& channel) {
    response = Send(channel, request, options);
    return response.status();
  }));
  // An agent never sees stderr.
  if (lifetime_ == Lifetime::kSession) response->mutable_text()->insert(0, connector_->TakeNews());
  return response;
}

absl::StatusOr<v1::CallToolResponse> Client::CallOnServer(v1::CallToolRequest& request,
                                                          const CallOptions& options) {
  absl::StatusOr<v1::CallToolResponse> response;
  RETURN_IF_ERROR(remote_->WithClone([&](RemoteSession::Attempt& attempt) {
    request.mutable_context()->set_repository(attempt.repository);
    *request.mutable_clone() = attempt.clone;
    response = NeedsLocalFiles(request)
                   ? RunHere(request, attempt.channel, CallerOf(attempt.repository, attempt.clone))
                   : Send(attempt.channel, request, options);
    if (response.ok() && response->has_question()) attempt.question = response->question();
    return response.status();
  }));
  return response;
}

absl::Status Client::Run(absl::FunctionRef<absl::Status(mcp::ToolCall&)> work) {
  ASSIGN_OR_RETURN(const mcp::Arguments arguments,
                   mcp::Arguments::Parse(snapshot_arguments_, mcp::AllParameters({})));
  if (remote_) {
    return remote_->WithClone([&](RemoteSession::Attempt& attempt) {
      const mcp::Backends backends = ServerBackends(attempt.channel);
      const mcp::Caller caller = CallerOf(attempt.repository, attempt.clone);
      mcp::ToolCall call(backends, caller, rpc::CallScope(), arguments, /*cursor=*/std::nullopt);
      absl::Status status = work(call);
      attempt.question = call.question();
      return status;
    });
  }
  mcp::Projects projects(connector_->folder() / kProjectsName);
  const mcp::Caller caller = CallerOf("", {});
  return connector_->Run([&](const Channel& channel) {
    const mcp::Backends backends = {
        .ingest = channel, .graph = channel, .projects = &projects, .knowledge = channel};
    mcp::ToolCall call(backends, caller, rpc::CallScope(), arguments, /*cursor=*/std::nullopt);
    return work(call);
  });
}

mcp::Caller Client::CallerOf(std::string repository, v1::Clone clone) const {
  return {.rights = rpc::OwnerContext().rights(),
          .worktree = worktree_,
          .repository = std::move(repository),
          .clone = std::move(clone)};
}

}  // namespace codelore::cli
