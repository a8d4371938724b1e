#include <string>
#include <utility>

#include "absl/time/clock.h"
#include "lib/rpc/client.h"
#include "lib/status/macros.h"
#include "proto/v1/history.grpc.pb.h"
#include "proto/v1/ingest.grpc.pb.h"
#include "proto/v1/snapshot.grpc.pb.h"
#include "services/mcp/render/codebase/changes.h"
#include "services/mcp/tools/codebase/actions.h"
#include "services/mcp/tools/mark_name.h"
#include "services/mcp/tools/server_revisions.h"
#include "services/mcp/tools/tool_call.h"

namespace codelore::mcp {
namespace {

using HistoryStub = v1::HistoryService::Stub;

struct DiffEnds {
  v1::ResolveRequest from;
  v1::ResolveRequest to;
};

// rev, at and knownAt name the older end, unless `from` does; then they name the newer.
absl::StatusOr<DiffEnds> EndsOfDiff(const ToolCall& call) {
  const Arguments& arguments = call.arguments();
  DiffEnds ends;
  ASSIGN_OR_RETURN(ends.from, call.WorktreeRequest());
  ends.to = ends.from;
  ends.from.set_rev(arguments.String("from", "HEAD"));
  ends.to.set_rev(arguments.String("to"));
  if (!arguments.Has("rev") && !arguments.Has("at") && !arguments.Has("knownAt")) return ends;
  if (arguments.Has("from") && arguments.Has("to")) {
    return absl::InvalidArgumentError(
        "a diff has two ends: give rev, at or knownAt in place of `from` or `to`");
  }
  ASSIGN_OR_RETURN(arguments.Has("from") ? ends.to : ends.from, call.MakeResolveRequest());
  return ends;
}

absl::Status AddStates(const ToolCall& call, const Snapshot& newest, v1::LogRequest& log) {
  v1::ListHistoryRequest request;
  ASSIGN_OR_RETURN(*request.mutable_until(), call.MakeResolveRequest());
  request.mutable_until()->clear_wait_ms();
  const bool has_own_state = !newest.resolved.root().empty() || newest.id != newest.shared_id;
  if (call.backends().is_shared() && has_own_state) {
    // The server's history goes as far as the commit that the caller's own state lies over.
    request.mutable_until()->set_rev(newest.shared_commit);
    request.mutable_until()->clear_at();
    request.mutable_until()->clear_known_at();
  }
  using Stub = v1::IngestService::Stub;
  Stub ingest(call.backends().ingest);
  ASSIGN_OR_RETURN(
      const v1::ListHistoryResponse history,
      rpc::Call(call.scope(), ingest, &Stub::ListHistory, request, rpc::kIndexingTimeout));
  int until = history.entries_size();
  for (int i = 0; i < history.entries_size(); ++i) {
    const v1::HistoryEntry& entry = history.entries(i);
    if (entry.snapshot() == newest.id) until = i + 1;
    v1::LogState& state = *log.add_states();
    state.set_snapshot(entry.snapshot());
    state.set_revision(entry.revision());
    state.set_time(entry.time());
    state.set_commit(entry.commit());
    state.set_author(entry.author());
    state.set_subject(entry.subject());
  }
  // On a later page, the states since the first page do not count.
  log.mutable_states()->DeleteSubrange(until, log.states_size() - until);
  if (call.backends().is_shared() &&
      (until == 0 || log.states(until - 1).snapshot() != newest.id)) {
    v1::LogState& state = *log.add_states();
    state.set_snapshot(newest.id);
    state.set_revision(newest.revision);
    state.set_time(absl::ToUnixMicros(absl::Now()));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Answer> ShowDiff(ToolCall& call) {
  ASSIGN_OR_RETURN(const DiffEnds ends, EndsOfDiff(call));
  ASSIGN_OR_RETURN(const Snapshot to, call.Resolve(ends.to));
  ASSIGN_OR_RETURN(const Snapshot from, call.Resolve(ends.from));
  v1::DiffRequest request;
  *request.mutable_context() = to.context;
  request.set_from_snapshot(from.id);
  request.set_to_snapshot(to.id);
  HistoryStub history(call.backends().graph);
  ASSIGN_OR_RETURN(auto diff, rpc::Call(call.scope(), history, &HistoryStub::Diff, request));
  return RenderDiff(std::move(diff), from.revision, to.revision);
}

absl::StatusOr<Answer> ShowLog(ToolCall& call) {
  v1::LogRequest request;
  ASSIGN_OR_RETURN(*request.mutable_symbol(), call.arguments().Needed("symbol", "log"));
  ASSIGN_OR_RETURN(const Snapshot newest, call.Resolve());
  *request.mutable_context() = newest.context;
  RETURN_IF_ERROR(AddStates(call, newest, request));
  HistoryStub history(call.backends().graph);
  ASSIGN_OR_RETURN(auto log, rpc::Call(call.scope(), history, &HistoryStub::Log, request));
  return RenderLog(std::move(log));
}

absl::StatusOr<Answer> SetMark(ToolCall& call) {
  ASSIGN_OR_RETURN(const std::string name, call.arguments().Needed("name", "mark"));
  RETURN_IF_ERROR(CheckMarkName(name));
  ASSIGN_OR_RETURN(const Snapshot snapshot, call.Resolve());
  v1::MoveRefRequest request;
  *request.mutable_context() = snapshot.context;
  v1::RefState& mark = *request.add_moves();
  mark.set_ref(MarkRef(call, name));
  mark.set_snapshot(snapshot.id);
  mark.set_commit(snapshot.resolved.commit());
  mark.set_revision(snapshot.revision);
  using Stub = v1::SnapshotService::Stub;
  Stub snapshots(call.backends().graph);
  RETURN_IF_ERROR(rpc::Call(call.scope(), snapshots, &Stub::MoveRef, request).status());
  return RenderMark(name);
}

}  // namespace codelore::mcp
