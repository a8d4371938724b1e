#include "services/mcp/tools/notes/notes_client.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/rpc/client.h"
#include "lib/status/macros.h"
#include "proto/v1/notes.grpc.pb.h"
#include "services/mcp/tools/notes/team_recall.h"

namespace codelore::mcp {
namespace {

constexpr size_t kMostLinksShown = 3;

// On a server knowledge is another process, which may hang, and an answer about code must not.
absl::Duration Patience(const ToolCall& call) {
  const bool is_beside_code = call.arguments().String("searchScope") != "knowledge";
  return call.backends().is_shared() && is_beside_code ? absl::Seconds(2) : rpc::kDefaultTimeout;
}

template <typename Request, typename Response>
absl::StatusOr<Response> AskGraph(
    const ToolCall& call, const Snapshot& snapshot,
    grpc::Status (v1::NotesService::Stub::*method)(grpc::ClientContext*, const Request&, Response*),
    Request& request, absl::Duration timeout = rpc::kDefaultTimeout) {
  *request.mutable_context() = snapshot.context;
  request.set_snapshot(snapshot.id);
  v1::NotesService::Stub notes(call.backends().graph);
  return rpc::Call(call.scope(), notes, method, request, timeout);
}

std::string Describe(const v1::CodeLink& link) {
  std::string text = link.qualified_name();
  if (link.path().ends_with(text)) {
    text = link.path();
  } else if (!link.path().empty()) {
    absl::StrAppend(&text, " ", link.path(), link.gone() ? "" : absl::StrCat(":", link.line()));
  }
  std::vector<std::string> remarks;
  if (link.ambiguous()) remarks.emplace_back("perhaps");
  if (!link.former_name().empty()) remarks.push_back("renamed from " + link.former_name());
  if (!link.former_path().empty()) remarks.push_back("moved from " + link.former_path());
  if (link.changed()) remarks.emplace_back("code changed since the note");
  if (link.gone()) remarks.emplace_back("code gone since the note");
  return remarks.empty() ? text : absl::StrCat(text, " (", absl::StrJoin(remarks, ", "), ")");
}

}  // namespace

absl::StatusOr<std::vector<v1::CodeLink>> NotesClient::Anchor(
    std::span<const std::string> mentions) const {
  v1::AnchorMentionsRequest request;
  request.mutable_mentions()->Assign(mentions.begin(), mentions.end());
  ASSIGN_OR_RETURN(const auto response,
                   AskGraph(call_, snapshot_, &v1::NotesService::Stub::AnchorMentions, request));
  return std::vector(response.links().begin(), response.links().end());
}

absl::StatusOr<std::vector<v1::LinkedNote>> NotesClient::Link(
    std::vector<v1::KnowledgeItem> items) const {
  v1::LinkNotesRequest request;
  for (const v1::KnowledgeItem& item : items) {
    v1::KnowledgeItem& asked = *request.add_items();
    *asked.mutable_mentions() = item.mentions();
    asked.set_stated_mentions(item.stated_mentions());
    *asked.mutable_provenance() = item.provenance();
  }
  std::vector<v1::LinkedNote> notes(items.size());
  if (!std::ranges::all_of(items, [](const auto& item) { return item.mentions().empty(); })) {
    ASSIGN_OR_RETURN(const auto response,
                     AskGraph(call_, snapshot_, &v1::NotesService::Stub::LinkNotes, request));
    notes.assign(response.notes().begin(), response.notes().end());
  }
  for (size_t i = 0; i < notes.size(); ++i) *notes[i].mutable_item() = std::move(items[i]);
  return notes;
}

absl::StatusOr<v1::FindNotesResponse> NotesClient::About(std::span<const uint64_t> nodes,
                                                         std::span<const std::string> paths,
                                                         int limit) const {
  v1::FindNotesRequest request;
  ASSIGN_OR_RETURN(*request.mutable_moment(), Moment());
  request.mutable_nodes()->Assign(nodes.begin(), nodes.end());
  request.mutable_paths()->Assign(paths.begin(), paths.end());
  request.set_limit(limit);
  request.set_with_team(call_.backends().is_shared());
  return AskGraph(call_, snapshot_, &v1::NotesService::Stub::FindNotes, request, Patience(call_));
}

absl::StatusOr<v1::RecallResponse> NotesClient::Recall(std::string_view text, int limit) const {
  v1::RecallRequest request;
  *request.mutable_context() = snapshot_.context;
  ASSIGN_OR_RETURN(*request.mutable_moment(), Moment());
  request.set_text(text);
  request.set_limit(limit);
  ASSIGN_OR_RETURN(auto response, RecallWithTeam(call_, std::move(request), Patience(call_)));
  if (response.filters_only()) response.clear_hits();
  return response;
}

absl::StatusOr<v1::KnowledgeMoment> NotesClient::Moment() const {
  v1::KnowledgeMoment moment;
  if (!call_.arguments().Has("at") && !call_.arguments().Has("knownAt")) return moment;
  ASSIGN_OR_RETURN(const v1::ResolveRequest times, call_.MakeResolveRequest());
  if (times.has_at()) moment.set_at(times.at());
  if (times.has_known_at()) moment.set_known_at(times.known_at());
  return moment;
}

std::string DescribeLinks(const v1::LinkedNote& note) {
  std::string text;
  size_t shown = 0;
  for (const v1::CodeLink& link : note.links()) {
    if (shown++ == kMostLinksShown) {
      return absl::StrCat(text, " and ", note.links_size() - kMostLinksShown, " more");
    }
    absl::StrAppend(&text, text.empty() ? "about " : ", ", Describe(link));
  }
  return text;
}

}  // namespace codelore::mcp
