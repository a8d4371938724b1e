#include "services/ingest/indexing/snapshot_store.h"

#include <utility>

#include "lib/privacy/privacy.h"
#include "lib/rpc/client.h"
#include "lib/rpc/rights.h"
#include "lib/status/macros.h"
#include "proto/v1/snapshot.grpc.pb.h"

namespace codelore::ingest {

using Stub = v1::SnapshotService::Stub;

struct SnapshotStore::Connection {
  template <typename Method, typename Request>
  auto Call(Method method, const Request& request) {
    return rpc::Call(rpc::CallScope(), stub, method, request);
  }

  Stub stub;
};

SnapshotStore::SnapshotStore(const std::shared_ptr<grpc::Channel>& graph)
    : connection_(std::make_shared<Connection>(Stub(graph))) {}

SnapshotStore SnapshotStore::For(std::string repository) const {
  SnapshotStore store = *this;
  store.repository_ = std::move(repository);
  return store;
}

SnapshotStore SnapshotStore::As(std::string principal) const {
  SnapshotStore store = *this;
  store.principal_ = std::move(principal);
  return store;
}

std::string SnapshotStore::IdOf(std::string shared_id) const {
  return principal_.empty() ? std::move(shared_id) : privacy::PrivateId(principal_, shared_id);
}

v1::RequestContext SnapshotStore::Context() const {
  v1::RequestContext context = rpc::OwnerContext(repository_);
  if (!principal_.empty()) context.mutable_rights()->set_principal(principal_);
  return context;
}

template <typename Request>
Request SnapshotStore::NewRequest() const {
  Request request;
  *request.mutable_context() = Context();
  return request;
}

absl::Status SnapshotStore::PutObjects(v1::PutObjectsRequest request) const {
  if (request.objects().empty()) return absl::OkStatus();
  *request.mutable_context() = Context();
  return connection_->Call(&Stub::PutObjects, request).status();
}

absl::StatusOr<SnapshotStore::Objects> SnapshotStore::GetObjects(
    v1::ObjectKind kind, const std::vector<std::string>& keys, bool without_data) const {
  Objects objects;
  if (keys.empty()) return objects;
  auto request = NewRequest<v1::GetObjectsRequest>();
  request.set_kind(kind);
  request.mutable_keys()->Assign(keys.begin(), keys.end());
  request.set_without_data(without_data);
  ASSIGN_OR_RETURN(auto response, connection_->Call(&Stub::GetObjects, request));
  for (v1::Object& object : *response.mutable_objects()) {
    objects[object.key()] = std::move(*object.mutable_data());
  }
  return objects;
}

absl::StatusOr<std::string> SnapshotStore::ReadNote(const std::string& key) const {
  ASSIGN_OR_RETURN(Objects objects, GetObjects(v1::OBJECT_KIND_CHECKOUT, {key}));
  return std::move(objects[key]);
}

absl::Status SnapshotStore::WriteNote(std::string key, std::string data) const {
  v1::PutObjectsRequest request;
  v1::Object& note = *request.add_objects();
  note.set_kind(v1::OBJECT_KIND_CHECKOUT);
  note.set_key(std::move(key));
  note.set_data(std::move(data));
  return PutObjects(std::move(request));
}

absl::Status SnapshotStore::PutSnapshot(const std::string& snapshot, const std::string& parent,
                                        absl::FunctionRef<absl::Status(Send)> produce) const {
  const auto stream = [&](const auto& write) {
    return produce([&](v1::PutSnapshotRequest& request) {
      *request.mutable_context() = Context();
      request.set_snapshot(snapshot);
      request.set_parent(parent);
      return write(request);
    });
  };
  return rpc::WriteStream(rpc::CallScope(), connection_->stub, &Stub::PutSnapshot, stream,
                          rpc::kIndexingTimeout)
      .status();
}

absl::StatusOr<bool> SnapshotStore::PinSnapshot(const std::string& snapshot) const {
  auto request = NewRequest<v1::PinSnapshotRequest>();
  request.set_snapshot(snapshot);
  ASSIGN_OR_RETURN(const auto response, connection_->Call(&Stub::PinSnapshot, request));
  return response.stored();
}

absl::Status SnapshotStore::ListFiles(const std::string& snapshot,
                                      absl::FunctionRef<absl::Status(v1::FileGraph&)> visit) const {
  auto request = NewRequest<v1::ListFilesRequest>();
  request.set_snapshot(snapshot);
  return rpc::ReadStream(rpc::CallScope(), connection_->stub, &Stub::ListFiles, request,
                         [&](v1::ListFilesResponse& response) {
                           for (auto& file : *response.mutable_files())
                             RETURN_IF_ERROR(visit(file));
                           return absl::OkStatus();
                         });
}

absl::Status SnapshotStore::MoveRefs(const std::vector<v1::RefState>& moves,
                                     const std::map<std::string, int64_t>& if_valid_from) const {
  if (moves.empty()) return absl::OkStatus();
  auto request = NewRequest<v1::MoveRefRequest>();
  request.mutable_moves()->Assign(moves.begin(), moves.end());
  request.mutable_if_valid_from()->insert(if_valid_from.begin(), if_valid_from.end());
  return connection_->Call(&Stub::MoveRef, request).status();
}

absl::StatusOr<v1::RefState> SnapshotStore::ReadRef(const std::string& ref,
                                                    std::optional<int64_t> at,
                                                    std::optional<int64_t> known_at) const {
  auto request = NewRequest<v1::ReadRefRequest>();
  request.set_ref(ref);
  if (at) request.set_at(*at);
  if (known_at) request.set_known_at(*known_at);
  ASSIGN_OR_RETURN(const auto response, connection_->Call(&Stub::ReadRef, request));
  return response.state();
}

absl::StatusOr<std::vector<v1::RefState>> SnapshotStore::ListRefs(const std::string& prefix,
                                                                  bool with_history) const {
  auto request = NewRequest<v1::ListRefsRequest>();
  request.set_prefix(prefix);
  request.set_with_history(with_history);
  ASSIGN_OR_RETURN(const auto response, connection_->Call(&Stub::ListRefs, request));
  return std::vector<v1::RefState>(response.states().begin(), response.states().end());
}

absl::Status SnapshotStore::DropRefs(const std::vector<std::string>& refs) const {
  auto request = NewRequest<v1::DropRefsRequest>();
  request.mutable_refs()->Assign(refs.begin(), refs.end());
  return connection_->Call(&Stub::DropRefs, request).status();
}

}  // namespace codelore::ingest
