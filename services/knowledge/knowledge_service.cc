#include "services/knowledge/knowledge_service.h"

#include <utility>

#include "lib/embedding/models.h"
#include "lib/privacy/team.h"
#include "lib/rpc/call_scope.h"
#include "lib/rpc/rights.h"
#include "lib/rpc/status.h"
#include "lib/status/macros.h"
#include "proto/v1/knowledge.grpc.pb.h"
#include "services/knowledge/recall/listing.h"
#include "services/knowledge/recall/recall.h"
#include "services/knowledge/sharing.h"
#include "services/knowledge/transfer/transfer.h"
#include "services/knowledge/upkeep/upkeep.h"
#include "services/knowledge/writing/draft.h"
#include "services/knowledge/writing/writes.h"

namespace codelore::knowledge {
namespace {

using Context = grpc::ServerContext;

Call CallOf(const Context* context) {
  return {.deadline = absl::FromChrono(context->deadline()),
          .check_alive = [scope = rpc::CallScope(context)] { return scope.CheckAlive(); }};
}

template <typename Request, typename Response, typename Answer>
grpc::Status Serve(const Request& request, v1::Access needed, Response* response, Answer answer) {
  const absl::Status allowed = rpc::CheckAccess(request.context(), needed);
  return allowed.ok() ? rpc::Reply(answer(), response) : rpc::ToGrpc(allowed);
}

class KnowledgeService final : public v1::KnowledgeService::Service {
 public:
  KnowledgeService(std::filesystem::path folder, KnowledgeOptions options)
      : options_(std::move(options)),
        store_(std::move(folder), {.volumes = options_.volumes}),
        indexes_(&store_, &embedding::Models::OfProcess()) {}

  grpc::Status Remember(Context* context, const v1::RememberRequest* request,
                        v1::RememberResponse* response) override {
    return Write(context, *request, response, knowledge::Remember);
  }

  grpc::Status AddDocument(Context* context, const v1::AddDocumentRequest* request,
                           v1::RememberResponse* response) override {
    return Write(context, *request, response, knowledge::AddDocument);
  }

  grpc::Status AddConversation(Context* context, const v1::AddConversationRequest* request,
                               v1::RememberResponse* response) override {
    return Write(context, *request, response, knowledge::AddConversation);
  }

  grpc::Status Retract(Context* /*context*/, const v1::RetractRequest* request,
                       v1::RetractResponse* response) override {
    return Serve(*request, v1::ACCESS_WRITE, response,
                 [&] { return knowledge::Retract(store_, *request); });
  }

  grpc::Status Erase(Context* /*context*/, const v1::EraseRequest* request,
                     v1::EraseResponse* response) override {
    return Serve(*request, v1::ACCESS_ADMIN, response, [&] {
      auto erased = knowledge::Erase(store_, *request);
      indexes_.Forget(request->context().repository());
      return erased;
    });
  }

  grpc::Status Recall(Context* context, const v1::RecallRequest* request,
                      v1::RecallResponse* response) override {
    return Serve(*request, v1::ACCESS_READ, response,
                 [&] { return knowledge::Recall(store_, indexes_, *request, CallOf(context)); });
  }

  grpc::Status FindMentions(Context* /*context*/, const v1::FindMentionsRequest* request,
                            v1::FindMentionsResponse* response) override {
    return Serve(*request, v1::ACCESS_READ, response,
                 [&]() -> absl::StatusOr<v1::FindMentionsResponse> {
                   ASSIGN_OR_RETURN(const View view, ViewFor(*request));
                   ASSIGN_OR_RETURN(auto found, knowledge::FindMentions(view, *request));
                   found.set_team_unchanged(IsTeamUnchanged(*request));
                   return found;
                 });
  }

  grpc::Status ListKnowledge(Context* context, const v1::ListKnowledgeRequest* request,
                             grpc::ServerWriter<v1::ListKnowledgeResponse>* writer) override {
    return rpc::ToGrpc([&]() -> absl::Status {
      RETURN_IF_ERROR(rpc::CheckAccess(request->context(), v1::ACCESS_READ));
      ASSIGN_OR_RETURN(const View view, ViewFor(*request));
      return knowledge::ListKnowledge(view, *request, CallOf(context), [&](const auto& part) {
        return writer->Write(part) ? absl::OkStatus() : absl::CancelledError("the caller has gone");
      });
    }());
  }

  grpc::Status GetKnowledgeStats(Context* context, const v1::GetKnowledgeStatsRequest* request,
                                 v1::GetKnowledgeStatsResponse* response) override {
    return Serve(*request, v1::ACCESS_READ, response,
                 [&]() -> absl::StatusOr<v1::GetKnowledgeStatsResponse> {
                   ASSIGN_OR_RETURN(const View view, ViewFor(*request));
                   ASSIGN_OR_RETURN(auto stats, CountKnowledge(view, CallOf(context)));
                   if (rpc::CheckAccess(request->context().rights(), "", v1::ACCESS_ADMIN).ok()) {
                     stats.set_disk_bytes(store_.DiskBytes());
                   }
                   if (const auto embedder = indexes_.Embedder()) stats.set_model(embedder->name());
                   return stats;
                 });
  }

  grpc::Status ResolveEntities(Context* context, const v1::ResolveEntitiesRequest* request,
                               v1::ResolveEntitiesResponse* response) override {
    return Serve(*request, v1::ACCESS_WRITE, response, [&] {
      v1::ResolveEntitiesRequest asked = *request;
      if (options_.shared) asked.clear_model();
      return knowledge::ResolveEntities(store_, indexes_.Embedder().get(), asked, CallOf(context));
    });
  }

  grpc::Status Decay(Context* context, const v1::DecayRequest* request,
                     v1::DecayResponse* response) override {
    return Serve(*request, v1::ACCESS_WRITE, response,
                 [&] { return knowledge::Decay(store_, *request, CallOf(context)); });
  }

  grpc::Status ExportKnowledge(Context* context, const v1::ExportKnowledgeRequest* request,
                               grpc::ServerWriter<v1::KnowledgeArchive>* writer) override {
    return rpc::ToGrpc([&]() -> absl::Status {
      RETURN_IF_ERROR(rpc::CheckAccess(request->context(), v1::ACCESS_ADMIN));
      ASSIGN_OR_RETURN(const View view, store_.Read(request->context().repository()));
      return Export(view, CallOf(context), [&](const v1::KnowledgeArchive& part) {
        return writer->Write(part) ? absl::OkStatus() : absl::CancelledError("the caller has gone");
      });
    }());
  }

  grpc::Status ImportKnowledge(Context* context, const v1::ImportKnowledgeRequest* request,
                               v1::ImportKnowledgeResponse* response) override {
    return Serve(*request, v1::ACCESS_WRITE, response, [&] {
      auto imported = Import(store_, *request, CallOf(context), [&](pb::Claim& claim) {
        if (options_.shared) Vet(request->context(), claim);
      });
      indexes_.NoteWrite(request->context().repository());
      return imported;
    });
  }

 private:
  template <typename Request>
  static Request Vetted(Request request) {
    Vet(request.context(), *request.mutable_options());
    if constexpr (requires { request.statements(); }) {
      for (v1::Statement& statement : *request.mutable_statements()) {
        if (!statement.has_options()) continue;
        // A statement without an author has the request's.
        const bool has_author = !statement.options().provenance().author().empty();
        Vet(request.context(), *statement.mutable_options());
        if (!has_author) statement.mutable_options()->mutable_provenance()->clear_author();
      }
    }
    return request;
  }

  template <typename Request>
  absl::StatusOr<View> ViewFor(const Request& request) {
    return store_.Read(request.context().repository(), request.moment());
  }

  bool IsTeamUnchanged(const v1::FindMentionsRequest& request) {
    if (options_.is_replica || request.team_version().empty() ||
        !rpc::CheckAccess(request.context().rights(), privacy::kTeam, v1::ACCESS_READ).ok()) {
      return false;
    }
    const absl::StatusOr<View> team = store_.Read(privacy::kTeam, request.moment());
    return team.ok() && team->HasVersion(request.team_version());
  }

  template <typename Request, typename Action>
  grpc::Status Write(Context* context, const Request& request, v1::RememberResponse* response,
                     Action action) {
    return Serve(request, v1::ACCESS_WRITE, response, [&] {
      Call call = CallOf(context);
      if (options_.shared) call.allowed_hosts = &options_.allowed_hosts;
      auto written =
          options_.shared ? action(store_, Vetted(request), call) : action(store_, request, call);
      if (written.ok()) indexes_.NoteWrite(request.context().repository());
      return written;
    });
  }

  const KnowledgeOptions options_;
  Store store_;
  Indexes indexes_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeKnowledgeService(std::filesystem::path folder,
                                                    KnowledgeOptions options) {
  return std::make_unique<KnowledgeService>(std::move(folder), std::move(options));
}

}  // namespace codelore::knowledge
