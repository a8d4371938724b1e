#include <optional>
#include <string>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "cli/commands/ask.h"
#include "cli/commands/commands.h"
#include "cli/common_options.h"
#include "cli/output.h"
#include "lib/rpc/client.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "proto/v1/ingest.grpc.pb.h"
#include "services/mcp/json/message_json.h"
#include "services/mcp/tools/tool_call.h"

namespace codelore::cli {
namespace {

using Kind = Option::Kind;

constexpr uint32_t kMaxHistoryCommits = 100'000;

// Our own output, which may pass the limits that hold for a caller's.
mcp::Json DataOf(const v1::CallToolResponse& response) {
  return mcp::Json::parse(response.data(), nullptr, /*allow_exceptions=*/false);
}

absl::StatusOr<uint32_t> CommitsAskedFor(const Invocation& invocation) {
  uint32_t commits = 0;
  if (!invocation.Has("history") || (absl::SimpleAtoi(invocation.Value("history"), &commits) &&
                                     commits > 0 && commits <= kMaxHistoryCommits)) {
    return commits;
  }
  return absl::InvalidArgumentError(
      absl::StrCat("--history takes a number of commits from 1 to ", kMaxHistoryCommits));
}

// Gives the number of commits that are now indexed.
absl::StatusOr<uint32_t> Backfill(Client& client, uint32_t commits) {
  uint32_t done = 0;
  std::string warning;
  const absl::Status status = client.Run([&](mcp::ToolCall& call) -> absl::Status {
    ASSIGN_OR_RETURN(const v1::ResolveRequest newest, call.MakeResolveRequest());
    v1::BackfillRequest request;
    *request.mutable_context() = newest.context();
    *request.mutable_worktree() = newest.worktree();
    request.set_rev(newest.rev());
    request.set_commits(commits);
    const auto show = [&](const v1::BackfillResponse& progress) {
      done = progress.commits_done();
      if (!progress.warning().empty()) warning = progress.warning();
      ShowProgress(absl::StrCat("history: ", done, " of ", progress.commits_total(), " commits"));
      return absl::OkStatus();
    };
    using Stub = v1::IngestService::Stub;
    Stub ingest(call.backends().ingest);
    return rpc::ReadStream(call.scope(), ingest, &Stub::Backfill, request, show,
                           rpc::kIndexingTimeout);
  });
  ShowProgress("");
  RETURN_IF_ERROR(status);
  if (!warning.empty()) Complain(warning);
  return done;
}

absl::Status RunIndex(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const uint32_t commits, CommitsAskedFor(invocation));
  ASSIGN_OR_RETURN(const auto client, Client::Create(invocation));
  mcp::Json arguments = CodebaseArguments("reindex", invocation);
  arguments["mode"] = invocation.Flag("full") ? "full" : "incremental";
  if (commits == 0) return AskAndPrint(*client, invocation, "codebase", arguments);

  ASSIGN_OR_RETURN(const auto present, Ask(*client, invocation, "codebase", arguments));
  ASSIGN_OR_RETURN(const uint32_t done, Backfill(*client, commits));
  if (!invocation.Flag("json")) {
    return PrintLine(absl::StrCat(present.text(), "\nhistory: ", done, " commits indexed"));
  }
  mcp::Json data = DataOf(present);
  data["commits"] = done;
  return PrintJson(data);
}

absl::Status PrintMetrics(Client& client) {
  return client.Run([](mcp::ToolCall& call) -> absl::Status {
    ASSIGN_OR_RETURN(const std::string metrics, ReadHostMetrics(call.backends().graph));
    return Print(metrics);
  });
}

std::string DescribeForPeople(const host::DescribeResponse& host) {
  std::string text =
      absl::StrCat("data folder: ", host.data_folder(), "\n",
                   host.background() ? "background process" : "no background process; served by",
                   ": pid ", host.pid(), ", version ", host.version());
  if (host.metrics_port() != 0) {
    absl::StrAppend(&text, "\nmetrics: http://127.0.0.1:", host.metrics_port(), "/metrics");
  }
  return text;
}

absl::Status RunStatus(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const auto client, Client::Create(invocation));
  const Server* server = client->server();
  if (invocation.Flag("metrics")) {
    if (server == nullptr) return PrintMetrics(*client);
    return absl::InvalidArgumentError("a server's metrics are at /metrics of its status port");
  }
  ASSIGN_OR_RETURN(const auto index,
                   Ask(*client, invocation, "codebase", CodebaseArguments("status", invocation)));
  if (server != nullptr) {
    if (!invocation.Flag("json"))
      return PrintLine(absl::StrCat(index.text(), "\nserver: ", server->url));
    mcp::Json data = DataOf(index);
    data["server"] = server->url;
    return PrintJson(data);
  }
  host::DescribeResponse host;
  RETURN_IF_ERROR(client->Run([&](mcp::ToolCall& call) -> absl::Status {
    ASSIGN_OR_RETURN(host, DescribeHost(call.backends().graph));
    return absl::OkStatus();
  }));
  if (!invocation.Flag("json")) {
    return PrintLine(absl::StrCat(index.text(), "\n", DescribeForPeople(host)));
  }
  mcp::Json data = mcp::MessageToJson(host);
  data.update(DataOf(index));
  return PrintJson(data);
}

absl::Status RunStop(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const std::filesystem::path folder, DataFolder(invocation));
  ASSIGN_OR_RETURN(const std::optional<pid_t> pid, StopBackgroundProcess(folder));
  if (!invocation.Flag("json")) {
    return PrintLine(pid.has_value() ? "stopped the background process"
                                     : "no background process is running");
  }
  mcp::Json data;
  data["stopped"] = pid.has_value();
  return PrintJson(data);
}

}  // namespace

std::vector<Command> UpkeepCommands() {
  return {
      {.name = "index",
       .summary = "Bring the index up to date, as every question does on demand",
       .examples = {"index", "index --history 200"},
       .options = {{"full", Kind::kFlag, "", "Parse and link everything anew"},
                   {"history", Kind::kValue, "N", "Also index the last N commits, for log"}},
       .run = RunIndex},
      {.name = "status",
       .summary = "Show what is indexed, what was skipped and why, and the background process",
       .examples = {"status", "status --metrics"},
       .options = {{"metrics", Kind::kFlag, "", "Print the Prometheus metrics instead"},
                   CursorOption()},
       .run = RunStatus},
      {.name = "stop",
       .summary = "End the background process",
       .examples = {"stop"},
       .run = RunStop},
  };
}

}  // namespace codelore::cli
