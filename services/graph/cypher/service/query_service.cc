#include "services/graph/cypher/service/query_service.h"

#include "absl/time/clock.h"
#include "lib/privacy/privacy.h"
#include "lib/rpc/call_scope.h"
#include "lib/rpc/status.h"
#include "lib/status/macros.h"
#include "proto/v1/query.grpc.pb.h"
#include "services/graph/cypher/service/answer_query.h"
#include "services/graph/notes/knowledge_graph.h"

namespace codelore::graph {
namespace {

class QueryService final : public v1::QueryService::Service {
 public:
  QueryService(SnapshotSource& snapshots, KnowledgeSource& knowledge)
      : snapshots_(snapshots), knowledge_(knowledge) {}

  grpc::Status Query(grpc::ServerContext* context, const v1::QueryRequest* request,
                     v1::QueryResponse* response) override {
    return rpc::Reply(Answer(*request, rpc::CallScope(context)), response);
  }

 private:
  absl::StatusOr<v1::QueryResponse> Answer(const v1::QueryRequest& request,
                                           const rpc::CallScope& scope) {
    const absl::Time start = absl::Now();
    RETURN_IF_ERROR(privacy::CheckRead(request.context(), request.snapshot()));
    ASSIGN_OR_RETURN(const auto snapshot,
                     snapshots_.Open(request.context().repository(), request.snapshot()));
    const auto index = indexes_.For(snapshot);
    SnapshotGraph graph(*index, [&] {
      v1::KnowledgeMoment moment;
      if (request.has_at()) moment.set_at(request.at());
      if (request.has_known_at()) moment.set_known_at(request.known_at());
      return knowledge_.Load(scope, request.context(), request.snapshot(), moment);
    });
    ASSIGN_OR_RETURN(
        v1::QueryResponse response,
        AnswerQuery(request, graph, {.check_alive = [&] { return scope.CheckAlive(); }}));
    response.set_elapsed_micros(absl::ToInt64Microseconds(absl::Now() - start));
    return response;
  }

  SnapshotSource& snapshots_;
  KnowledgeSource& knowledge_;
  SnapshotIndexCache indexes_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeQueryService(SnapshotSource& snapshots,
                                                KnowledgeSource& knowledge) {
  return std::make_unique<QueryService>(snapshots, knowledge);
}

}  // namespace codelore::graph
