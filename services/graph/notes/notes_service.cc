#include <utility>

#include "lib/privacy/privacy.h"
#include "lib/rpc/rights.h"
#include "lib/rpc/status.h"
#include "lib/status/macros.h"
#include "proto/v1/notes.grpc.pb.h"
#include "services/graph/notes/joined_knowledge.h"
#include "services/graph/notes/notes.h"

namespace codelore::graph {
namespace {

class NotesService final : public v1::NotesService::Service, public Notes {
 public:
  NotesService(Store& store, const std::shared_ptr<grpc::Channel>& knowledge)
      : memory_(store, AnchorStore::Mode::kSave),
        readers_memory_(store, AnchorStore::Mode::kOnlyRead),
        joined_(memory_, knowledge) {}

  grpc::Service* service() override { return this; }
  KnowledgeSource& source() override { return joined_; }

  grpc::Status AnchorMentions(grpc::ServerContext* call, const v1::AnchorMentionsRequest* request,
                              v1::AnchorMentionsResponse* response) override {
    return rpc::ToGrpc(Anchor(rpc::CallScope(call), *request, *response));
  }

  grpc::Status FindNotes(grpc::ServerContext* call, const v1::FindNotesRequest* request,
                         v1::FindNotesResponse* response) override {
    const absl::Status allowed = privacy::CheckRead(request->context(), request->snapshot());
    if (!allowed.ok()) return rpc::ToGrpc(allowed);
    return rpc::Reply(joined_.FindNotes(rpc::CallScope(call), *request), response);
  }

  grpc::Status LinkNotes(grpc::ServerContext* call, const v1::LinkNotesRequest* request,
                         v1::LinkNotesResponse* response) override {
    return rpc::ToGrpc(Link(rpc::CallScope(call), *request, *response));
  }

 private:
  absl::StatusOr<Linker> Open(const auto& request, v1::Access needed) {
    RETURN_IF_ERROR(rpc::CheckAccess(request.context(), needed));
    RETURN_IF_ERROR(privacy::CheckSnapshot(request.context().rights(), request.snapshot()));
    const bool may_write = rpc::CheckAccess(request.context(), v1::ACCESS_WRITE).ok();
    return Linker::Open(may_write ? memory_ : readers_memory_, request.context().repository(),
                        request.snapshot());
  }

  absl::Status Anchor(const rpc::CallScope& scope, const v1::AnchorMentionsRequest& request,
                      v1::AnchorMentionsResponse& response) {
    ASSIGN_OR_RETURN(Linker linker, Open(request, v1::ACCESS_WRITE));
    for (const std::string& mention : request.mentions()) {
      RETURN_IF_ERROR(scope.CheckAlive());
      ASSIGN_OR_RETURN(const auto links, linker.Link(request.snapshot(), mention));
      response.mutable_links()->Add(links.begin(), links.end());
    }
    return absl::OkStatus();
  }

  absl::Status Link(const rpc::CallScope& scope, const v1::LinkNotesRequest& request,
                    v1::LinkNotesResponse& response) {
    ASSIGN_OR_RETURN(Linker linker, Open(request, v1::ACCESS_READ));
    for (const v1::KnowledgeItem& item : request.items()) {
      RETURN_IF_ERROR(scope.CheckAlive());
      ASSIGN_OR_RETURN(const auto links, linker.Link(item));
      response.add_notes()->mutable_links()->Add(links.begin(), links.end());
    }
    return absl::OkStatus();
  }

  LinkerMemory memory_;
  // A request's items may be made up, and a saved anchor keeps its snapshot for good.
  LinkerMemory readers_memory_;
  JoinedKnowledge joined_;
};

}  // namespace

std::unique_ptr<Notes> Notes::Create(Store& store,
                                     const std::shared_ptr<grpc::Channel>& knowledge) {
  return std::make_unique<NotesService>(store, knowledge);
}

}  // namespace codelore::graph
