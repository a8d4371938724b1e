#include "services/graph/notes/joined_knowledge.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "lib/privacy/team.h"
#include "lib/rpc/client.h"
#include "lib/rpc/rights.h"
#include "lib/status/macros.h"
#include "proto/v1/knowledge.grpc.pb.h"

namespace codelore::graph {
namespace {

using Stub = v1::KnowledgeService::Stub;

constexpr size_t kLargestGraph = size_t{1} << 30;

std::string KeyFor(const v1::RequestContext& context, const v1::KnowledgeMoment& moment) {
  return absl::StrCat(context.repository(), " ", moment.SerializeAsString());
}

std::string KeyFor(std::string_view owner, const v1::FindNotesRequest& request) {
  return absl::StrCat(owner, " ", KeyFor(request.context(), request.moment()));
}

v1::FindMentionsRequest QuestionTo(std::string_view owner, const v1::FindNotesRequest& request) {
  v1::FindMentionsRequest asked;
  *asked.mutable_context() = request.context();
  asked.mutable_context()->set_repository(owner);
  *asked.mutable_moment() = request.moment();
  return asked;
}

size_t BytesOf(const v1::KnowledgeItem& item) { return sizeof(item) + 2 * item.ByteSizeLong(); }

size_t BytesOf(const KnowledgeGraph& graph) {
  size_t bytes = graph.about.size() * 2 * sizeof(KnowledgeGraph::About);
  for (const auto& entity : graph.entities) bytes += BytesOf(entity);
  for (const auto& relationship : graph.relationships) bytes += BytesOf(relationship.item);
  return bytes;
}

void MarkIfTeams(std::string_view owner, v1::FindMentionsResponse& mentions) {
  if (owner != privacy::kTeam) return;
  for (v1::KnowledgeItem& item : *mentions.mutable_items()) item.set_team(true);
}

// Leaves out the items that link to nothing.
absl::Status AddNotes(const rpc::CallScope& scope, const v1::FindMentionsResponse& mentions,
                      Linker& linker, std::vector<Note>& notes) {
  for (const v1::KnowledgeItem& item : mentions.items()) {
    RETURN_IF_ERROR(scope.CheckAlive());
    ASSIGN_OR_RETURN(auto links, linker.Link(item));
    if (!links.empty()) notes.push_back({&item, std::move(links)});
  }
  return absl::OkStatus();
}

absl::Status JoinToCode(const rpc::CallScope& scope, Linker& linker, KnowledgeGraph& graph) {
  graph.about.clear();
  absl::flat_hash_set<std::pair<uint32_t, NodeId>> seen;
  const auto join = [&](uint32_t entity, const v1::KnowledgeItem& item) -> absl::Status {
    if (item.mentions().empty()) return absl::OkStatus();
    RETURN_IF_ERROR(scope.CheckAlive());
    ASSIGN_OR_RETURN(auto links, linker.Link(item));
    for (v1::CodeLink& link : links) {
      if (link.gone() || !seen.emplace(entity, link.node()).second) continue;
      graph.about.push_back({entity, std::move(link)});
    }
    return absl::OkStatus();
  };
  for (uint32_t i = 0; i < graph.entities.size(); ++i) RETURN_IF_ERROR(join(i, graph.entities[i]));
  for (const auto& [head, tail, item] : graph.relationships) {
    if (item.type() != "SAID") RETURN_IF_ERROR(join(head, item));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::FindMentionsResponse> JoinedKnowledge::Fetch(
    const rpc::CallScope& scope, const v1::FindMentionsRequest& request) const {
  Stub stub(knowledge_);
  return rpc::Call(scope, stub, &Stub::FindMentions, request);
}

absl::StatusOr<JoinedKnowledge::Linked> JoinedKnowledge::LinkMentions(
    const rpc::CallScope& scope, const v1::FindNotesRequest& request, std::string_view owner,
    const Linked& last, v1::FindMentionsResponse& fetched, Linker& linker) {
  const bool is_unchanged = last != nullptr && fetched.unchanged();
  if (is_unchanged && last->snapshot == request.snapshot()) return last;

  auto linked = std::make_shared<LinkedMentions>();
  if (is_unchanged) {
    linked->mentions = last->mentions;
  } else {
    auto mentions = std::make_shared<v1::FindMentionsResponse>();
    mentions->Swap(&fetched);
    MarkIfTeams(owner, *mentions);
    linked->mentions = std::move(mentions);
  }
  linked->snapshot = request.snapshot();
  RETURN_IF_ERROR(AddNotes(scope, *linked->mentions, linker, linked->notes));
  size_t bytes = 0;
  for (const auto& item : linked->mentions->items()) bytes += BytesOf(item);
  mentions_.Put(KeyFor(owner, request), linked, bytes);
  return linked;
}

absl::Status JoinedKnowledge::Gather(const rpc::CallScope& scope,
                                     const v1::FindNotesRequest& request, std::string_view owner,
                                     const LinkedMentions& linked, Linker& linker,
                                     Gathered& gathered) {
  gathered.mentions.push_back(linked.mentions);
  gathered.notes.insert(gathered.notes.end(), linked.notes.begin(), linked.notes.end());
  if (!linked.mentions->more()) return absl::OkStatus();

  // Notes too old to be among those are found by the present names alone.
  v1::FindMentionsRequest asked = QuestionTo(owner, request);
  *asked.mutable_names() = request.paths();
  for (const NodeId id : request.nodes()) {
    if (const auto node = linker.snapshot().FindNode(id)) asked.add_names(node->name());
  }
  const auto older = std::make_shared<v1::FindMentionsResponse>();
  ASSIGN_OR_RETURN(*older, Fetch(scope, asked));
  absl::flat_hash_set<std::string_view> seen;
  for (const Note& note : gathered.notes) seen.insert(note.item->id());
  google::protobuf::erase_if(*older->mutable_items(),
                             [&](const auto& item) { return seen.contains(item.id()); });
  MarkIfTeams(owner, *older);
  gathered.mentions.push_back(older);
  return AddNotes(scope, *older, linker, gathered.notes);
}

absl::StatusOr<v1::FindNotesResponse> JoinedKnowledge::FindNotes(
    const rpc::CallScope& scope, const v1::FindNotesRequest& request) {
  const std::string& repository = request.context().repository();
  ASSIGN_OR_RETURN(Linker linker, Linker::Open(memory_, repository, request.snapshot()));
  const bool with_team =
      request.with_team() &&
      rpc::CheckAccess(request.context().rights(), privacy::kTeam, v1::ACCESS_READ).ok();
  const auto ask_for_all = [&](std::string_view owner, const Linked& last) {
    v1::FindMentionsRequest asked = QuestionTo(owner, request);
    asked.set_all(true);
    if (last != nullptr) asked.set_unless_version(last->mentions->version());
    return asked;
  };
  const Linked last_own = mentions_.Find(KeyFor(repository, request));
  const Linked last_team = with_team ? mentions_.Find(KeyFor(privacy::kTeam, request)) : nullptr;
  v1::FindMentionsRequest asked = ask_for_all(repository, last_own);
  if (last_team != nullptr) asked.set_team_version(last_team->mentions->version());
  ASSIGN_OR_RETURN(v1::FindMentionsResponse of_own, Fetch(scope, asked));
  v1::FindMentionsResponse of_team;
  of_team.set_unchanged(of_own.team_unchanged());
  ASSIGN_OR_RETURN(const Linked own,
                   LinkMentions(scope, request, repository, last_own, of_own, linker));
  // The usual case on a laptop needs no copy of the notes.
  if (!with_team && !own->mentions->more()) {
    return RelevantNotes(linker.snapshot(), own->notes, request);
  }
  Gathered gathered;
  RETURN_IF_ERROR(Gather(scope, request, repository, *own, linker, gathered));
  if (with_team) {
    if (!of_team.unchanged()) {
      ASSIGN_OR_RETURN(of_team, Fetch(scope, ask_for_all(privacy::kTeam, last_team)));
    }
    ASSIGN_OR_RETURN(const Linked team,
                     LinkMentions(scope, request, privacy::kTeam, last_team, of_team, linker));
    RETURN_IF_ERROR(Gather(scope, request, privacy::kTeam, *team, linker, gathered));
  }
  return RelevantNotes(linker.snapshot(), gathered.notes, request);
}

absl::StatusOr<std::shared_ptr<const KnowledgeGraph>> JoinedKnowledge::Load(
    const rpc::CallScope& scope, const v1::RequestContext& context, std::string_view snapshot,
    const v1::KnowledgeMoment& moment) {
  const std::string key = KeyFor(context, moment);
  const std::shared_ptr<const LoadedGraph> last = graphs_.Find(key);
  v1::ListKnowledgeRequest asked;
  *asked.mutable_context() = context;
  *asked.mutable_moment() = moment;
  if (last != nullptr) asked.set_unless_version(last->version);

  auto graph = std::make_shared<KnowledgeGraph>();
  std::string version;
  bool is_unchanged = false;
  size_t bytes = 0;
  absl::flat_hash_map<std::string, uint32_t> indexes;
  const auto consume = [&](v1::ListKnowledgeResponse& batch) {
    if (version.empty()) version = batch.version();
    is_unchanged |= last != nullptr && batch.unchanged();
    for (v1::KnowledgeItem& item : *batch.mutable_items()) {
      bytes += BytesOf(item);
      if (item.kind() != v1::KNOWLEDGE_KIND_RELATIONSHIP) {
        indexes[item.id()] = graph->entities.size();
        graph->entities.push_back(std::move(item));
      } else if (indexes.contains(item.head().id()) && indexes.contains(item.tail().id())) {
        const uint32_t head = indexes[item.head().id()];
        const uint32_t tail = indexes[item.tail().id()];
        graph->relationships.push_back({head, tail, std::move(item)});
      }
    }
    return bytes <= kLargestGraph ? absl::OkStatus()
                                  : absl::ResourceExhaustedError(
                                        "the knowledge needs over 1 GiB, too much for a query");
  };
  Stub stub(knowledge_);
  RETURN_IF_ERROR(rpc::ReadStream(scope, stub, &Stub::ListKnowledge, asked, consume));
  if (is_unchanged && last->snapshot == snapshot) return last->graph;
  if (is_unchanged) {
    *graph = *last->graph;
    version = last->version;
  }
  ASSIGN_OR_RETURN(Linker linker, Linker::Open(memory_, context.repository(), snapshot));
  RETURN_IF_ERROR(JoinToCode(scope, linker, *graph));
  graphs_.Put(key, std::make_shared<LoadedGraph>(std::move(version), std::string(snapshot), graph),
              BytesOf(*graph));
  return graph;
}

}  // namespace codelore::graph
