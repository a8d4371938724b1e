#include "services/mcp/ci/affected_tests.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "grpcpp/channel.h"
#include "lib/rpc/client.h"
#include "lib/status/macros.h"
#include "proto/v1/changes.grpc.pb.h"
#include "proto/v1/selection.grpc.pb.h"
#include "services/mcp/json/json.h"
#include "services/mcp/tools/server_revisions.h"

namespace codelore::mcp {
namespace {

constexpr size_t kMostFiles = 100'000;

absl::StatusOr<v1::Selection> Select(const ToolCall& call, const v1::SelectTestsRequest& request) {
  using Stub = v1::SelectionService::Stub;
  Stub stub(call.backends().graph);
  ASSIGN_OR_RETURN(
      v1::SelectTestsResponse response,
      rpc::Call(call.scope(), stub, &Stub::SelectTests, request, rpc::kIndexingTimeout));
  return std::move(*response.mutable_selection());
}

absl::Status AddBase(ToolCall& call, const Snapshot& head, const std::string& name,
                     v1::SelectTestsRequest& request, v1::AffectedTestsResponse& response) {
  ASSIGN_OR_RETURN(const ResolvedBase base, ResolveBase(call, head, name));
  request.set_all_because(base.why_missing);
  if (!base.snapshot) return absl::OkStatus();
  response.set_base_revision(base.snapshot->revision);
  if (base.paths.size() + request.files_size() > kMostFiles) {
    request.set_all_because(absl::StrCat("over ", kMostFiles, " files have changed"));
    return absl::OkStatus();
  }
  request.set_base_snapshot(base.snapshot->id);
  request.mutable_files()->Add(base.paths.begin(), base.paths.end());
  return absl::OkStatus();
}

// The last commit tells what a deleted file was, and which symbols of a file are edited.
absl::Status AddLastCommit(ToolCall& call, const Snapshot& head, v1::SelectTestsRequest& request) {
  if (head.resolved.commit().empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Snapshot commit, call.ResolveRevision(head.resolved.commit()));
  if (commit.id == head.id) return absl::OkStatus();
  request.set_base_snapshot(commit.id);
  request.set_only_files(true);
  return absl::OkStatus();
}

absl::StatusOr<v1::ListChangesResponse> ListChanges(const ToolCall& call, const Snapshot& head,
                                                    const std::string& base,
                                                    const std::string& commit) {
  v1::ListChangesRequest request;
  *request.mutable_context() = head.context;
  if (!call.backends().is_shared()) request.set_root(head.resolved.root());
  request.set_base(base);
  request.set_head(commit);
  using Stub = v1::ChangeService::Stub;
  Stub stub(call.backends().ingest);
  return rpc::Call(call.scope(), stub, &Stub::ListChanges, request);
}

// The caller's clone knows best. If it is shallow, the server's history goes on where its own ends.
absl::StatusOr<ResolvedBase> ResolveBaseOnServer(ToolCall& call, const Snapshot& head,
                                                 const std::string& base) {
  ASSIGN_OR_RETURN(v1::ResolveRequest request, call.WorktreeRequest());
  *request.mutable_context() = head.context;
  request.set_rev(base);
  request.set_merge_base(true);
  request.set_head(head.shared_commit);
  ResolvedBase resolved;
  ASSIGN_OR_RETURN(const bool is_mark, IsOwnMark(call, request));
  if (!is_mark && !head.resolved.commit().empty()) {
    v1::CloneQuestion question;
    question.set_rev(base);
    question.set_merge_base_with(head.resolved.commit());
    ASSIGN_OR_RETURN(const v1::CloneAnswer* answer,
                     ConsultClone(call, head.context.repository(), question));
    if (answer != nullptr) {
      resolved.paths.assign(answer->changed_paths().begin(), answer->changed_paths().end());
      request.set_merge_base(answer->commit().empty());
      request.set_rev(request.merge_base() ? answer->server_rev() : answer->commit());
      request.set_head(answer->server_commit());
    }
  }
  ASSIGN_OR_RETURN(resolved.snapshot, call.Resolve(request));
  const std::string& since = resolved.snapshot->shared_commit;
  if (request.merge_base() && !since.empty() && !request.head().empty()) {
    ASSIGN_OR_RETURN(const auto changes, ListChanges(call, head, since, request.head()));
    resolved.paths.insert(resolved.paths.end(), changes.paths().begin(), changes.paths().end());
  }
  return resolved;
}

}  // namespace

absl::StatusOr<ResolvedBase> ResolveBase(ToolCall& call, const Snapshot& head,
                                         const std::string& base) {
  if (call.backends().is_shared()) return ResolveBaseOnServer(call, head, base);
  v1::ListChangesResponse changes;
  if (!head.resolved.commit().empty()) {
    ASSIGN_OR_RETURN(changes, ListChanges(call, head, base, head.resolved.commit()));
  }
  // Where git finds no merge base, ingest finds a mark or says what is wrong.
  absl::StatusOr<Snapshot> snapshot = changes.merge_base().empty()
                                          ? call.ResolveRevision(base, /*merge_base=*/true)
                                          : call.ResolveRevision(changes.merge_base());
  if (absl::IsNotFound(snapshot.status()) && !changes.fetch_command().empty()) {
    return ResolvedBase{.why_missing = absl::StrCat("this shallow clone lacks the merge base with ",
                                                    Quoted(base),
                                                    "; to get it, run: ", changes.fetch_command())};
  }
  RETURN_IF_ERROR(snapshot.status());
  return ResolvedBase{.snapshot = *std::move(snapshot),
                      .paths = {changes.paths().begin(), changes.paths().end()}};
}

absl::StatusOr<v1::AffectedTestsResponse> FindAffectedTests(
    ToolCall& call, const Snapshot& head, const v1::AffectedTestsRequest& request) {
  v1::AffectedTestsResponse response;
  response.set_revision(head.revision);
  response.set_root(head.resolved.root());
  v1::SelectTestsRequest question;
  *question.mutable_context() = head.context;
  question.set_snapshot(head.id);
  question.set_mode(request.mode());
  *question.mutable_shard() = request.shard();
  question.set_omit_chains(request.omit_chains());
  for (const std::string& file : request.files()) {
    if (file.empty()) return absl::InvalidArgumentError("a changed file's path is empty");
    ASSIGN_OR_RETURN(*question.add_files(), head.RelativePath(file));
  }
  const bool is_focused = request.mode() == v1::SELECTION_MODE_FOCUSED;
  if (!request.base().empty()) {
    RETURN_IF_ERROR(AddBase(call, head, request.base(), question, response));
  } else if (is_focused) {
    RETURN_IF_ERROR(AddLastCommit(call, head, question));
  }
  ASSIGN_OR_RETURN(*response.mutable_selection(), Select(call, question));
  if (response.selection().missing_files() > 0 && request.base().empty() && !is_focused) {
    RETURN_IF_ERROR(AddLastCommit(call, head, question));
    if (question.only_files()) {
      ASSIGN_OR_RETURN(*response.mutable_selection(), Select(call, question));
    }
  }
  return response;
}

}  // namespace codelore::mcp
