#include "services/graph/graph_service.h"

#include "lib/privacy/privacy.h"
#include "lib/rpc/call_scope.h"
#include "lib/rpc/status.h"
#include "lib/status/macros.h"
#include "proto/v1/graph.grpc.pb.h"
#include "services/graph/context/explore.h"
#include "services/graph/context/relations.h"
#include "services/graph/impact/impact.h"
#include "services/graph/search/find_symbols.h"
#include "services/graph/search/text_search.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {
namespace {

class GraphService final : public v1::GraphService::Service {
 public:
  GraphService(SnapshotSource& snapshots, SemanticSearch* semantic)
      : snapshots_(snapshots), semantic_(semantic) {}

  grpc::Status FindSymbols(grpc::ServerContext* context, const v1::FindSymbolsRequest* request,
                           v1::FindSymbolsResponse* response) override {
    const auto models = OpenWithModels(context, *request, request->query());
    if (!models.ok()) return rpc::ToGrpc(models.status());
    return rpc::Reply(graph::FindSymbols(*models->question.snapshot, *request, *models), response);
  }

  grpc::Status SearchText(grpc::ServerContext* context, const v1::SearchTextRequest* request,
                          v1::SearchTextResponse* response) override {
    return Serve(*request, response, graph::SearchText, rpc::CallScope(context));
  }

  grpc::Status GetRelations(grpc::ServerContext* context, const v1::GetRelationsRequest* request,
                            v1::GetRelationsResponse* response) override {
    return Serve(*request, response, graph::GetRelations, rpc::CallScope(context));
  }

  grpc::Status GetImpact(grpc::ServerContext* context, const v1::GetImpactRequest* request,
                         v1::GetImpactResponse* response) override {
    const auto answer =
        [&](const Snapshot& snapshot,
            const v1::GetImpactRequest& asked) -> absl::StatusOr<v1::GetImpactResponse> {
      std::shared_ptr<const Snapshot> base;
      if (!asked.base_snapshot().empty()) {
        ASSIGN_OR_RETURN(base, Open(asked.context(), asked.base_snapshot()));
      }
      return graph::GetImpact(snapshot, base.get(), asked, rpc::CallScope(context));
    };
    return Serve(*request, response, answer);
  }

  grpc::Status Explore(grpc::ServerContext* context, const v1::ExploreRequest* request,
                       v1::ExploreResponse* response) override {
    const auto models = OpenWithModels(context, *request, request->task());
    if (!models.ok()) return rpc::ToGrpc(models.status());
    const SemanticSearch::Question& question = models->question;
    return rpc::Reply(graph::Explore(*question.snapshot, *request, question.call, *models),
                      response);
  }

  grpc::Status ReadSource(grpc::ServerContext* /*context*/, const v1::ReadSourceRequest* request,
                          v1::ReadSourceResponse* response) override {
    return Serve(*request, response, graph::ReadSource);
  }

 private:
  absl::StatusOr<std::shared_ptr<const Snapshot>> Open(const v1::RequestContext& context,
                                                       std::string_view snapshot) {
    RETURN_IF_ERROR(privacy::CheckRead(context, snapshot));
    return snapshots_.Open(context.repository(), snapshot);
  }

  template <typename Request>
  absl::StatusOr<Models> OpenWithModels(grpc::ServerContext* context, const Request& request,
                                        std::string_view text) {
    ASSIGN_OR_RETURN(auto snapshot, Open(request.context(), request.snapshot()));
    return Models{
        semantic_,
        {request.context().repository(), std::move(snapshot), text, rpc::CallScope(context)}};
  }

  template <typename Request, typename Response, typename Answer, typename... More>
  grpc::Status Serve(const Request& request, Response* response, Answer answer,
                     const More&... more) {
    const auto snapshot = Open(request.context(), request.snapshot());
    if (!snapshot.ok()) return rpc::ToGrpc(snapshot.status());
    return rpc::Reply(answer(**snapshot, request, more...), response);
  }

  SnapshotSource& snapshots_;
  SemanticSearch* const semantic_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeGraphService(SnapshotSource& snapshots,
                                                SemanticSearch* semantic) {
  return std::make_unique<GraphService>(snapshots, semantic);
}

}  // namespace codelore::graph
