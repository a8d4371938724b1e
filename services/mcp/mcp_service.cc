#include "services/mcp/mcp_service.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/metrics/metrics.h"
#include "lib/rpc/status.h"
#include "lib/status/macros.h"
#include "lib/status/rebuilt.h"
#include "lib/text/tokens.h"
#include "nlohmann/json.hpp"
#include "proto/v1/mcp.grpc.pb.h"
#include "services/mcp/tool_runner.h"
#include "services/mcp/tools/projects.h"
#include "services/mcp/tools/run_tool.h"
#include "services/mcp/tools/tool_sets.h"
#include "services/mcp/usage/report_usage.h"

namespace codelore::mcp {
namespace {

// For this long ingest may still name a snapshot that the graph service has lost.
constexpr absl::Duration kAgeOfIngestsCaches = absl::Seconds(1);

// A rebuild that another call caused may fall between a question's two steps.
bool LostItsSnapshot(const ToolResult& result) {
  return result.code == absl::StatusCode::kNotFound &&
         absl::StrContains(result.text, "is not stored");
}

void Count(const Tool& tool, const ToolResult& result, size_t tokens, absl::Duration time) {
  const std::string name(tool.name);
  metrics::Counter("codelore_tool_calls_total", "Tool calls, by their status.",
                   {{"tool", name}, {"code", absl::StatusCodeToString(result.code)}})
      .Add();
  metrics::Counter("codelore_tool_tokens_total", "Estimated tokens in answers.", {{"tool", name}})
      .Add(tokens);
  metrics::Timer("codelore_tool_seconds", "Time to answer a tool call.", {{"tool", name}})
      .Observe(time);
}

class McpService final : public v1::McpService::Service, public ToolRunner {
 public:
  McpService(Backends backends, std::unique_ptr<Projects> projects)
      : projects_(std::move(projects)), backends_(std::move(backends)) {}

  grpc::Status ListTools(grpc::ServerContext* /*context*/, const v1::ListToolsRequest* request,
                         v1::ListToolsResponse* response) override {
    const auto tools =
        ToolsOfSets(std::vector<std::string>(request->sets().begin(), request->sets().end()));
    if (!tools.ok()) return rpc::ToGrpc(tools.status());
    for (const Tool* tool : *tools) response->add_tools(DumpJson(Describe(*tool)));
    return grpc::Status::OK;
  }

  grpc::Status CallTool(grpc::ServerContext* context, const v1::CallToolRequest* request,
                        v1::CallToolResponse* response) override {
    return rpc::Reply(Run(*request, rpc::CallScope(context)), response);
  }

  absl::StatusOr<v1::CallToolResponse> Run(const v1::CallToolRequest& request,
                                           const rpc::CallScope& scope) override {
    running_.Add(1);
    const absl::Cleanup ended = [this] { running_.Add(-1); };
    ASSIGN_OR_RETURN(const Tool* tool, FindTool(request.tool()));
    const Caller caller = {.rights = request.context().rights(),
                           .worktree = request.worktree(),
                           .wait_ms = request.wait_ms(),
                           .repository = request.context().repository(),
                           .clone = request.clone()};
    const absl::Time start = absl::Now();
    const auto run = [&] {
      return RunTool(*tool, request.arguments(), backends_, caller, scope,
                     request.with_data() ? Form::kTextAndData : Form::kText);
    };
    ToolResult result = run();
    // A data folder's own commands repeat the call themselves, but a server's HTTP clients do not.
    if (backends_.is_shared() && result.code == absl::StatusCode::kUnavailable &&
        absl::StrContains(result.text, kIndexRebuilt)) {
      absl::SleepFor(kAgeOfIngestsCaches);
      result = run();
      result.text = absl::StrCat("note: ", kIndexRebuilt, "; marks and past states may be lost, ",
                                 "and the server's log says which\n", result.text);
    }
    if (LostItsSnapshot(result)) {
      if (backends_.is_shared()) absl::SleepFor(kAgeOfIngestsCaches);
      result = run();
    }
    v1::CallToolResponse response;
    if (result.question.has_value()) {
      *response.mutable_question() = *result.question;
      return response;
    }
    response.set_tokens(EstimateTokens(result.text));
    Count(*tool, result, response.tokens(), absl::Now() - start);
    // A service that is shutting down cancels its calls; its successor can answer.
    if (result.code == absl::StatusCode::kUnavailable ||
        result.code == absl::StatusCode::kCancelled) {
      return absl::UnavailableError(result.text);
    }
    if (!request.uncounted()) usage_.Report(tool->name, result, caller, scope);
    response.set_repository(std::move(result.repository));
    response.set_text(std::move(result.text));
    response.set_error_code(static_cast<int>(result.code));
    response.set_cursor(std::move(result.cursor));
    response.set_data(std::move(result.data));
    if (result.progress.has_value()) *response.mutable_progress() = *result.progress;
    return response;
  }

 private:
  const metrics::Gauge running_{"codelore_tool_calls_running", "Tool calls that run now."};
  const std::unique_ptr<Projects> projects_;
  const Backends backends_;
  UsageReporter usage_{backends_};
};

}  // namespace

std::unique_ptr<grpc::Service> MakeMcpService(std::shared_ptr<grpc::Channel> ingest,
                                              std::shared_ptr<grpc::Channel> graph,
                                              std::shared_ptr<grpc::Channel> knowledge,
                                              std::filesystem::path projects_file) {
  auto projects = std::make_unique<Projects>(std::move(projects_file));
  Backends backends = {std::move(ingest), std::move(graph), projects.get(), std::move(knowledge)};
  return std::make_unique<McpService>(std::move(backends), std::move(projects));
}

ServerTools MakeServerMcpService(std::shared_ptr<grpc::Channel> ingest,
                                 std::shared_ptr<grpc::Channel> graph,
                                 std::shared_ptr<grpc::Channel> knowledge) {
  auto service = std::make_unique<McpService>(Backends{.ingest = std::move(ingest),
                                                       .graph = std::move(graph),
                                                       .knowledge = std::move(knowledge),
                                                       .place = Place::kServer},
                                              /*projects=*/nullptr);
  ToolRunner* const runner = service.get();
  return {std::move(service), runner};
}

}  // namespace codelore::mcp
