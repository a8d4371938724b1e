// Fetches knowledge and joins it to snapshots. The last few results are kept, so a question costs
// one small call to the knowledge service while nothing changes.
#ifndef CODELORE_SERVICES_GRAPH_NOTES_JOINED_KNOWLEDGE_H_
#define CODELORE_SERVICES_GRAPH_NOTES_JOINED_KNOWLEDGE_H_

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "services/graph/notes/knowledge_graph.h"
#include "services/graph/notes/linker.h"
#include "services/graph/notes/relevant_notes.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace codelore::graph {

// Thread-safe.
class JoinedKnowledge final : public KnowledgeSource {
 public:
  JoinedKnowledge(LinkerMemory& memory, std::shared_ptr<grpc::Channel> knowledge)
      : memory_(memory), knowledge_(std::move(knowledge)) {}

  absl::StatusOr<v1::FindNotesResponse> FindNotes(const rpc::CallScope& scope,
                                                  const v1::FindNotesRequest& request);

  absl::StatusOr<std::shared_ptr<const KnowledgeGraph>> Load(
      const rpc::CallScope& scope, const v1::RequestContext& context, std::string_view snapshot,
      const v1::KnowledgeMoment& moment) override;

 private:
  struct LinkedMentions {
    std::shared_ptr<const v1::FindMentionsResponse> mentions;
    std::string snapshot;
    // They point into `mentions`.
    std::vector<Note> notes;
  };

  struct Gathered {
    std::vector<Note> notes;
    // What they point into.
    std::vector<std::shared_ptr<const v1::FindMentionsResponse>> mentions;
  };

  struct LoadedGraph {
    std::string version;
    std::string snapshot;
    std::shared_ptr<const KnowledgeGraph> graph;
  };

  using Linked = std::shared_ptr<const LinkedMentions>;

  // `owner` is the request's repository or the team. `last` may be null. `fetched` is the answer to
  // a question with its version, and is moved from.
  absl::StatusOr<Linked> LinkMentions(const rpc::CallScope& scope,
                                      const v1::FindNotesRequest& request, std::string_view owner,
                                      const Linked& last, v1::FindMentionsResponse& fetched,
                                      Linker& linker);
  // Adds the notes of `owner`.
  absl::Status Gather(const rpc::CallScope& scope, const v1::FindNotesRequest& request,
                      std::string_view owner, const LinkedMentions& linked, Linker& linker,
                      Gathered& gathered);
  absl::StatusOr<v1::FindMentionsResponse> Fetch(const rpc::CallScope& scope,
                                                 const v1::FindMentionsRequest& request) const;

  LinkerMemory& memory_;
  const std::shared_ptr<grpc::Channel> knowledge_;
  // Both by repository and moment.
  storage::LruCache<LinkedMentions> mentions_{64 << 20};
  storage::LruCache<LoadedGraph> graphs_{128 << 20};
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_NOTES_JOINED_KNOWLEDGE_H_
