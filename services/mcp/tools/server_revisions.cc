#include "services/mcp/tools/server_revisions.h"

#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/privacy/privacy.h"
#include "lib/privacy/team.h"
#include "lib/rpc/client.h"
#include "lib/settings/settings.h"
#include "lib/status/macros.h"
#include "proto/v1/ingest.grpc.pb.h"
#include "proto/v1/snapshot.grpc.pb.h"
#include "services/mcp/tools/mark_name.h"

namespace codelore::mcp {
namespace {

using Snapshots = v1::SnapshotService::Stub;

absl::StatusOr<Snapshot> AskIngest(const ToolCall& call, const v1::ResolveRequest& request) {
  using Stub = v1::IngestService::Stub;
  Stub ingest(call.backends().ingest);
  Snapshot snapshot;
  ASSIGN_OR_RETURN(snapshot.resolved,
                   rpc::Call(call.scope(), ingest, &Stub::Resolve, request, rpc::kIndexingTimeout));
  const v1::Clone& clone = call.caller().clone;
  snapshot.resolved.set_root(clone.repository() == snapshot.resolved.repository() ? clone.root()
                                                                                  : "");
  snapshot.context.set_repository(snapshot.resolved.repository());
  *snapshot.context.mutable_rights() = call.caller().rights;
  snapshot.id = snapshot.shared_id = snapshot.resolved.snapshot();
  snapshot.revision = snapshot.resolved.revision();
  snapshot.shared_commit = snapshot.resolved.commit();
  return snapshot;
}

absl::StatusOr<Snapshot> Identify(const ToolCall& call, const v1::ResolveRequest& request) {
  v1::ResolveRequest asked;
  *asked.mutable_context() = request.context();
  *asked.mutable_worktree() = request.worktree();
  asked.set_identify_only(true);
  return AskIngest(call, asked);
}

// It is no repository, so ingest does not know it.
Snapshot TeamOf(const ToolCall& call) {
  Snapshot team;
  team.context.set_repository(privacy::kTeam);
  *team.context.mutable_rights() = call.caller().rights;
  team.resolved.set_repository(privacy::kTeam);
  team.resolved.set_repository_name(privacy::kTeam);
  team.resolved.set_root(call.caller().clone.root());
  *team.resolved.mutable_settings() =
      OverlaySettings(call.caller().worktree.settings(), DefaultSettings());
  return team;
}

// Only the server knows who the caller is, and so where their marks are.
absl::StatusOr<std::optional<v1::RefState>> FindOwnMark(const ToolCall& call,
                                                        const v1::ResolveRequest& request) {
  if (call.backends().place != Place::kServer || !CheckMarkName(request.rev()).ok()) {
    return std::nullopt;
  }
  v1::ReadRefRequest read;
  *read.mutable_context() = request.context();
  read.set_ref(MarkRef(call, request.rev()));
  if (request.has_known_at()) read.set_known_at(request.known_at());
  Snapshots snapshots(call.backends().graph);
  const auto mark = rpc::Call(call.scope(), snapshots, &Snapshots::ReadRef, read);
  if (absl::IsNotFound(mark.status())) return std::nullopt;
  RETURN_IF_ERROR(mark.status());
  return mark->state();
}

void Replace(Snapshot& snapshot, const std::string& id, const std::string& commit,
             const std::string& revision) {
  snapshot.id = id;
  snapshot.revision = revision;
  snapshot.resolved.set_snapshot(id);
  snapshot.resolved.set_commit(commit);
  snapshot.resolved.set_revision(revision);
}

absl::StatusOr<Snapshot> ResolveAnswer(ToolCall& call, v1::ResolveRequest request,
                                       const v1::CloneAnswer& answer) {
  request.set_rev(answer.server_commit().empty() ? answer.server_rev() : answer.server_commit());
  // The clone has just been scanned, and the server need not ask the origin for its sake.
  request.clear_rescan();
  ASSIGN_OR_RETURN(Snapshot snapshot, AskIngest(call, request));
  if (answer.server_commit().empty() || snapshot.id.empty()) return snapshot;
  if (!answer.layer().empty()) {
    v1::PinSnapshotRequest pin;
    *pin.mutable_context() = snapshot.context;
    pin.set_snapshot(answer.layer());
    Snapshots snapshots(call.backends().graph);
    ASSIGN_OR_RETURN(const auto pinned,
                     rpc::Call(call.scope(), snapshots, &Snapshots::PinSnapshot, pin));
    if (!pinned.stored()) return call.AskClone(answer.question());
  }
  Replace(snapshot, answer.layer().empty() ? snapshot.shared_id : answer.layer(), answer.commit(),
          answer.revision());
  return snapshot;
}

}  // namespace

absl::StatusOr<Snapshot> ResolveOnServer(ToolCall& call, v1::ResolveRequest request) {
  if (request.context().repository() == privacy::kTeam) {
    if (request.identify_only()) return TeamOf(call);
    return absl::InvalidArgumentError(
        "\"team\" stands for the whole team's knowledge, and has no code; name a repository");
  }
  if (request.identify_only()) return AskIngest(call, request);
  if (request.rev().starts_with("deps:")) {
    return absl::FailedPreconditionError(
        "a team server does not have the packages that are installed on your machine");
  }
  const v1::Clone& clone = call.caller().clone;
  const bool is_cloned =
      !clone.repository().empty() && clone.repository() == request.context().repository();
  if (!is_cloned && (!clone.repository().empty() || !request.rev().empty())) {
    // Both a clone and a mark go by the repository's id, and this may be its name.
    ASSIGN_OR_RETURN(const Snapshot named, Identify(call, request));
    *request.mutable_context() = named.context;
  }
  ASSIGN_OR_RETURN(const std::optional<v1::RefState> mark, FindOwnMark(call, request));
  if (mark.has_value()) {
    ASSIGN_OR_RETURN(Snapshot snapshot, Identify(call, request));
    Replace(snapshot, mark->snapshot(), mark->commit(), mark->revision());
    if (!privacy::IsPrivate(snapshot.id)) snapshot.shared_id = snapshot.id;
    return snapshot;
  }
  // Only the server has timelines, and ResolveBase has asked the clone for a merge base.
  if (request.has_at() || request.has_known_at() || request.merge_base()) {
    return AskIngest(call, request);
  }
  v1::CloneQuestion question;
  question.set_rev(request.rev());
  ASSIGN_OR_RETURN(const v1::CloneAnswer* answer,
                   ConsultClone(call, request.context().repository(), question));
  return answer == nullptr ? AskIngest(call, request)
                           : ResolveAnswer(call, std::move(request), *answer);
}

absl::StatusOr<const v1::CloneAnswer*> ConsultClone(ToolCall& call, std::string_view repository,
                                                    const v1::CloneQuestion& question) {
  const v1::Clone& clone = call.caller().clone;
  if (clone.repository().empty() || clone.repository() != repository) return nullptr;
  for (const v1::CloneAnswer& answer : clone.answers()) {
    if (answer.question().rev() == question.rev() &&
        answer.question().merge_base_with() == question.merge_base_with()) {
      return &answer;
    }
  }
  return call.AskClone(question);
}

absl::StatusOr<bool> IsOwnMark(const ToolCall& call, const v1::ResolveRequest& request) {
  ASSIGN_OR_RETURN(const std::optional<v1::RefState> mark, FindOwnMark(call, request));
  return mark.has_value();
}

std::string MarkRef(const ToolCall& call, std::string_view name) {
  const bool is_personal = call.backends().place == Place::kServer;
  return absl::StrCat(
      is_personal ? privacy::PrivateRefPrefix(call.caller().rights.principal()) : "", "marks/",
      name);
}

}  // namespace codelore::mcp
