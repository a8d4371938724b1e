#include <memory>
#include <string>

#include "google/protobuf/arena.h"
#include "lib/privacy/privacy.h"
#include "lib/rpc/call_scope.h"
#include "lib/rpc/status.h"
#include "proto/v1/snapshot.grpc.pb.h"
#include "services/graph/backend/object_requests.h"
#include "services/graph/backend/private_requests.h"
#include "services/graph/backend/services.h"
#include "services/graph/catalog/ref_catalog.h"
#include "services/graph/store/snapshot_writer.h"

namespace codelore::graph {
namespace {

class SnapshotService final : public v1::SnapshotService::Service {
 public:
  SnapshotService(Store* store, Upkeep* upkeep) : store_(*store), upkeep_(*upkeep) {}

  grpc::Status PutObjects(grpc::ServerContext*, const v1::PutObjectsRequest* request,
                          v1::PutObjectsResponse* response) override {
    return Serve(*request, v1::ACCESS_WRITE, response, graph::PutObjects);
  }

  grpc::Status GetObjects(grpc::ServerContext*, const v1::GetObjectsRequest* request,
                          v1::GetObjectsResponse* response) override {
    return Serve(*request, v1::ACCESS_READ, response, graph::GetObjects);
  }

  grpc::Status PutSnapshot(grpc::ServerContext* call,
                           grpc::ServerReader<v1::PutSnapshotRequest>* stream,
                           v1::PutSnapshotResponse*) override {
    return rpc::ToGrpc(ReceiveSnapshot(rpc::CallScope(call), *stream));
  }

  grpc::Status PinSnapshot(grpc::ServerContext*, const v1::PinSnapshotRequest* request,
                           v1::PinSnapshotResponse* response) override {
    return Serve(*request, v1::ACCESS_READ, response, Pin);
  }

  grpc::Status ListFiles(grpc::ServerContext*, const v1::ListFilesRequest* request,
                         grpc::ServerWriter<v1::ListFilesResponse>* stream) override {
    const auto repository = Authorize(store_, request->context(), v1::ACCESS_READ);
    if (!repository.ok()) return rpc::ToGrpc(repository.status());
    const absl::Status own =
        privacy::CheckSnapshot(request->context().rights(), request->snapshot());
    if (!own.ok()) return rpc::ToGrpc(own);
    return rpc::ToGrpc(graph::ListFiles(**repository, request->snapshot(),
                                        [&](const auto& batch) { return Send(*stream, batch); }));
  }

  grpc::Status MoveRef(grpc::ServerContext*, const v1::MoveRefRequest* request,
                       v1::MoveRefResponse* response) override {
    grpc::Status status = ServeRefs(*request, v1::ACCESS_WRITE, response, &RefCatalog::Move);
    for (const v1::RefState& move : request->moves()) {
      if (status.ok() && move.valid_to() == 0) {
        upkeep_.RefMoved(request->context().repository(), move.ref(), move.snapshot());
      }
    }
    return status;
  }

  grpc::Status ReadRef(grpc::ServerContext*, const v1::ReadRefRequest* request,
                       v1::ReadRefResponse* response) override {
    return ServeRefs(*request, v1::ACCESS_READ, response, &RefCatalog::Read);
  }

  grpc::Status ListRefs(grpc::ServerContext*, const v1::ListRefsRequest* request,
                        v1::ListRefsResponse* response) override {
    return Serve(*request, v1::ACCESS_READ, response, ListVisibleRefs);
  }

  grpc::Status DropRefs(grpc::ServerContext*, const v1::DropRefsRequest* request,
                        v1::DropRefsResponse* response) override {
    return ServeRefs(*request, v1::ACCESS_WRITE, response, &RefCatalog::Drop);
  }

 private:
  grpc::Status Serve(const auto& request, v1::Access needed, auto* response, auto handle) {
    const auto repository = Authorize(store_, request.context(), needed);
    if (!repository.ok()) return rpc::ToGrpc(repository.status());
    return rpc::Reply(handle(**repository, request), response);
  }

  grpc::Status ServeRefs(const auto& request, v1::Access needed, auto* response, auto method) {
    return Serve(request, needed, response, [&](Repository& repository, const auto&) {
      const absl::Status own = CheckPrivacy(request);
      return own.ok() ? (RefCatalog(&repository).*method)(request) : own;
    });
  }

  static absl::StatusOr<v1::PinSnapshotResponse> Pin(Repository& repository,
                                                     const v1::PinSnapshotRequest& request) {
    v1::PinSnapshotResponse response;
    if (!privacy::MaySee(request.context().rights(), request.snapshot())) return response;
    ASSIGN_OR_RETURN(const bool is_stored, repository.manifests.Hold(request.snapshot()));
    response.set_stored(is_stored);
    return response;
  }

  absl::Status ReceiveSnapshot(const rpc::CallScope& scope,
                               grpc::ServerReader<v1::PutSnapshotRequest>& stream) {
    v1::PutSnapshotRequest request;
    if (!stream.Read(&request)) return absl::InvalidArgumentError("the stream has no message");
    ASSIGN_OR_RETURN(Repository * repository,
                     Authorize(store_, request.context(), v1::ACCESS_WRITE));
    RETURN_IF_ERROR(CheckPrivacy(request));
    ASSIGN_OR_RETURN(const auto writer,
                     SnapshotWriter::Begin(repository, request.snapshot(), request.parent()));
    const auto add = [&](v1::PutSnapshotRequest& message) {
      for (const std::string& path : message.removed_paths()) writer->Remove(path);
      return writer->Add(*message.mutable_files());
    };
    RETURN_IF_ERROR(add(request));
    while (true) {
      // A message that is read into again would keep, in each place, room for its largest file.
      google::protobuf::Arena arena;
      auto& next = *google::protobuf::Arena::Create<v1::PutSnapshotRequest>(&arena);
      if (!stream.Read(&next)) break;
      RETURN_IF_ERROR(add(next));
    }
    // A stream that was cut off ends like one that is whole.
    RETURN_IF_ERROR(scope.CheckAlive());
    return writer->Publish();
  }

  Store& store_;
  Upkeep& upkeep_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewSnapshotService(Store* store, Upkeep* upkeep) {
  return std::make_unique<SnapshotService>(store, upkeep);
}

}  // namespace codelore::graph
