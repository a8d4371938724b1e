#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "lib/privacy/privacy.h"
#include "lib/rpc/call_scope.h"
#include "lib/rpc/status.h"
#include "proto/v1/history.grpc.pb.h"
#include "services/graph/backend/services.h"
#include "services/graph/history/diff.h"
#include "services/graph/history/export.h"
#include "services/graph/history/import.h"
#include "services/graph/history/log.h"
#include "services/graph/history/stats.h"

namespace codelore::graph {
namespace {

class HistoryService final : public v1::HistoryService::Service {
 public:
  explicit HistoryService(Store* store) : store_(*store) {}

  grpc::Status Export(grpc::ServerContext*, const v1::ExportRequest* request,
                      grpc::ServerWriter<v1::GraphPart>* stream) override {
    const auto repository = Admit(request->context(), {request->snapshot()});
    if (!repository.ok()) return rpc::ToGrpc(repository.status());
    return rpc::ToGrpc(graph::Export(**repository, request->snapshot(),
                                     [&](const auto& part) { return Send(*stream, part); }));
  }

  grpc::Status Import(grpc::ServerContext* call, grpc::ServerReader<v1::ImportRequest>* stream,
                      v1::ImportResponse* response) override {
    return rpc::Reply(ReceiveGraph(rpc::CallScope(call), *stream), response);
  }

  grpc::Status Diff(grpc::ServerContext*, const v1::DiffRequest* request,
                    v1::DiffResponse* response) override {
    const auto repository =
        Admit(request->context(), {request->from_snapshot(), request->to_snapshot()});
    if (!repository.ok()) return rpc::ToGrpc(repository.status());
    return rpc::Reply(graph::Diff(**repository, *request), response);
  }

  grpc::Status Log(grpc::ServerContext* call, const v1::LogRequest* request,
                   v1::LogResponse* response) override {
    std::vector<std::string_view> snapshots;
    for (const v1::LogState& state : request->states()) snapshots.push_back(state.snapshot());
    const auto repository = Admit(request->context(), snapshots);
    if (!repository.ok()) return rpc::ToGrpc(repository.status());
    return rpc::Reply(graph::Log(**repository, *request, rpc::CallScope(call)), response);
  }

  grpc::Status Stats(grpc::ServerContext*, const v1::StatsRequest* request,
                     v1::StatsResponse* response) override {
    return rpc::Reply(Count(*request), response);
  }

 private:
  absl::StatusOr<Repository*> Admit(const v1::RequestContext& context,
                                    absl::Span<const std::string_view> snapshots) {
    ASSIGN_OR_RETURN(Repository * repository, Authorize(store_, context, v1::ACCESS_READ));
    for (const std::string_view snapshot : snapshots) {
      RETURN_IF_ERROR(privacy::CheckSnapshot(context.rights(), snapshot));
    }
    return repository;
  }

  absl::StatusOr<v1::ImportResponse> ReceiveGraph(const rpc::CallScope& scope,
                                                  grpc::ServerReader<v1::ImportRequest>& stream) {
    v1::ImportRequest request;
    if (!stream.Read(&request)) return absl::InvalidArgumentError("the stream has no message");
    ASSIGN_OR_RETURN(Repository * repository,
                     Authorize(store_, request.context(), v1::ACCESS_WRITE));
    const std::string mark = request.mark();
    const std::string revision = request.revision();
    Importer importer;
    do {
      RETURN_IF_ERROR(importer.Add(std::move(*request.mutable_part())));
    } while (stream.Read(&request));
    // A stream that was cut off ends like one that is whole.
    RETURN_IF_ERROR(scope.CheckAlive());
    return std::move(importer).Finish(*repository, mark, revision);
  }

  absl::StatusOr<v1::StatsResponse> Count(const v1::StatsRequest& request) {
    ASSIGN_OR_RETURN(Repository * repository, Admit(request.context(), {request.snapshot()}));
    ASSIGN_OR_RETURN(const auto snapshot, repository->loader.Open(request.snapshot()));
    ASSIGN_OR_RETURN(const size_t snapshots, repository->manifests.Count());
    v1::StatsResponse stats = CountSnapshot(*snapshot, request.limit());
    stats.set_snapshots(snapshots);
    if (rpc::CheckAccess(request.context().rights(), "", v1::ACCESS_ADMIN).ok()) {
      stats.set_disk_bytes(store_.DiskBytes());
      stats.set_memory_bytes(store_.MemoryBytes());
    }
    return stats;
  }

  Store& store_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewHistoryService(Store* store) {
  return std::make_unique<HistoryService>(store);
}

}  // namespace codelore::graph
