#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "lib/files/paths.h"
#include "lib/rpc/client.h"
#include "lib/status/macros.h"
#include "proto/v1/graph.grpc.pb.h"
#include "proto/v1/history.grpc.pb.h"
#include "services/mcp/render/codebase/index_report.h"
#include "services/mcp/tools/codebase/actions.h"
#include "services/mcp/tools/projects.h"
#include "services/mcp/tools/tool_call.h"
#include "services/mcp/tools/vectors/vector_status.h"

namespace codelore::mcp {
namespace {

constexpr uint32_t kMaxListedFiles = 100'000;

// Without `repo`, an absolute path into a configured project stands for that project.
absl::Status ChooseProjectOf(std::string_view path, const ToolCall& call, v1::Worktree& worktree) {
  if (call.backends().is_shared() || call.arguments().Has("repo") || !path.starts_with('/') ||
      IsWithin(path, worktree.path())) {
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const std::vector<std::string> projects, call.backends().projects->List());
  for (const std::string& project : projects) {  // Sorted, so the innermost comes last.
    if (IsWithin(path, project)) worktree.set_path(project);
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::StatsResponse> FetchStats(const ToolCall& call, const Snapshot& snapshot,
                                             uint32_t listed_files) {
  v1::StatsRequest request;
  *request.mutable_context() = snapshot.context;
  request.set_snapshot(snapshot.id);
  request.set_limit(listed_files);
  using Stub = v1::HistoryService::Stub;
  Stub history(call.backends().graph);
  return rpc::Call(call.scope(), history, &Stub::Stats, request);
}

}  // namespace

absl::StatusOr<Answer> Reindex(ToolCall& call) {
  const std::string scope = call.arguments().String("scope");
  ASSIGN_OR_RETURN(v1::ResolveRequest request, call.MakeResolveRequest());
  RETURN_IF_ERROR(ChooseProjectOf(scope, call, *request.mutable_worktree()));
  request.set_rescan(true);
  request.set_full(call.arguments().String("mode") == "full");
  ASSIGN_OR_RETURN(const Snapshot snapshot, call.Resolve(request));
  // A snapshot is never fresh in part, so the scope only has to lie in the project.
  RETURN_IF_ERROR(snapshot.RelativePath(scope).status());
  RETURN_IF_ERROR(StartVectors(call, snapshot));
  return RenderIndexWork(snapshot.resolved);
}

absl::StatusOr<Answer> ShowStatus(ToolCall& call) {
  ASSIGN_OR_RETURN(const Snapshot snapshot, call.Resolve());
  ASSIGN_OR_RETURN(v1::StatsResponse stats, FetchStats(call, snapshot, kMaxListedFiles));
  ASSIGN_OR_RETURN(const v1::DescribeVectorsResponse vectors, DescribeVectors(call, snapshot));
  Answer answer = RenderStatus(snapshot.resolved, std::move(stats), VectorLines(vectors));
  AddVectorData(vectors, answer);
  return answer;
}

absl::StatusOr<Answer> ShowStats(ToolCall& call) {
  ASSIGN_OR_RETURN(const Snapshot snapshot, call.Resolve());
  ASSIGN_OR_RETURN(v1::StatsResponse stats, FetchStats(call, snapshot, /*listed_files=*/1));
  return RenderStats(std::move(stats));
}

absl::StatusOr<Answer> ShowSource(ToolCall& call) {
  ASSIGN_OR_RETURN(const std::string path, call.arguments().Needed("path", "source"));
  v1::ReadSourceRequest request;
  request.set_start_line(call.arguments().Integer("startLine", 0));
  request.set_end_line(call.arguments().Integer("endLine", 0));
  if (request.end_line() != 0 && request.end_line() < request.start_line()) {
    return absl::InvalidArgumentError("`endLine` is before `startLine`");
  }
  ASSIGN_OR_RETURN(v1::ResolveRequest resolve, call.MakeResolveRequest());
  RETURN_IF_ERROR(ChooseProjectOf(path, call, *resolve.mutable_worktree()));
  ASSIGN_OR_RETURN(const Snapshot snapshot, call.Resolve(resolve));
  *request.mutable_context() = snapshot.context;
  request.set_snapshot(snapshot.id);
  ASSIGN_OR_RETURN(*request.mutable_path(), snapshot.RelativePath(path));
  using Stub = v1::GraphService::Stub;
  Stub graph(call.backends().graph);
  ASSIGN_OR_RETURN(auto source, rpc::Call(call.scope(), graph, &Stub::ReadSource, request));
  return RenderSource(std::move(source), request.end_line());
}

}  // namespace codelore::mcp
