#include "services/mcp/rest/steps.h"

#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "lib/status/macros.h"
#include "proto/v1/history.pb.h"
#include "proto/v1/knowledge.pb.h"
#include "proto/v1/notes.pb.h"
#include "proto/v1/repositories.pb.h"
#include "services/mcp/rest/rest_call.h"

namespace codelore::web {
namespace {

absl::Status Write(RestCall& call, v1::Provenance& provenance) {
  const absl::StatusOr<v1::ResolveResponse> seen = call.Resolve();
  if (!seen.ok() && !call.revision().rev().empty()) return seen.status();
  provenance.set_snapshot(seen.ok() ? seen->snapshot() : "");
  provenance.set_commit(seen.ok() ? seen->commit() : "");
  if (provenance.author().empty() && call.caller().site().worktree != nullptr) {
    ASSIGN_OR_RETURN(const v1::ResolveResponse project, call.Identify());
    provenance.set_author(project.user());
  }
  RETURN_IF_ERROR(call.Forward());

  auto& written = call.response<v1::RememberResponse>();
  std::set<std::string> mentions;
  for (const v1::KnowledgeItem& item : written.items()) {
    mentions.insert(item.mentions().begin(), item.mentions().end());
  }
  if (mentions.empty()) return absl::OkStatus();
  v1::AnchorMentionsRequest anchor;
  anchor.set_snapshot(provenance.snapshot());
  anchor.mutable_mentions()->Assign(mentions.begin(), mentions.end());
  v1::AnchorMentionsResponse links;
  const absl::Status tied =
      seen.ok() ? call.Call("NotesService.AnchorMentions", anchor, links) : seen.status();
  if (!tied.ok()) written.add_warnings(absl::StrCat("not tied to the code: ", tied.message()));
  return absl::OkStatus();
}

}  // namespace

absl::Status ListRepositories(RestCall& call) {
  if (call.caller().site().worktree == nullptr) return call.Forward();
  ASSIGN_OR_RETURN(const v1::ResolveResponse project, call.Identify());
  v1::Repository& only = *call.response<v1::ListRepositoriesResponse>().add_repositories();
  only.set_id(project.repository());
  only.set_name(project.repository_name());
  return absl::OkStatus();
}

absl::Status Reindex(RestCall& call) {
  call.request<v1::ResolveRequest>().set_rescan(true);
  return call.Forward();
}

absl::Status FollowSymbol(RestCall& call) {
  RETURN_IF_ERROR(call.Resolve().status());
  v1::ListHistoryRequest request;
  *request.mutable_until() = call.revision();
  v1::ListHistoryResponse history;
  RETURN_IF_ERROR(call.Call("IngestService.ListHistory", request, history));
  for (const v1::HistoryEntry& entry : history.entries()) {
    // The two messages have the same fields.
    if (!call.request<v1::LogRequest>().add_states()->ParseFromString(entry.SerializeAsString())) {
      return absl::InternalError("a state of the history cannot be read");
    }
  }
  return call.Forward();
}

absl::Status Remember(RestCall& call) {
  return Write(call, *call.request<v1::RememberRequest>().mutable_options()->mutable_provenance());
}

absl::Status AddDocument(RestCall& call) {
  return Write(call,
               *call.request<v1::AddDocumentRequest>().mutable_options()->mutable_provenance());
}

}  // namespace codelore::web
