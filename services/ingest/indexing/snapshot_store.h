// All that the ingest service asks of the graph service: the SnapshotService of snapshot.proto,
// whose comments give the contracts.
#ifndef CODELORE_SERVICES_INGEST_INDEXING_SNAPSHOT_STORE_H_
#define CODELORE_SERVICES_INGEST_INDEXING_SNAPSHOT_STORE_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "proto/v1/snapshot.pb.h"

namespace grpc {
class Channel;
}

namespace codelore::ingest {

// A cheap, thread-safe handle to one repository's data. It calls as the data's owner, because one
// indexing job serves many callers; their rights are checked before they join it.
class SnapshotStore {
 public:
  using Objects = absl::flat_hash_map<std::string, std::string>;
  using Send = absl::FunctionRef<absl::Status(v1::PutSnapshotRequest&)>;

  // Of use only through For.
  explicit SnapshotStore(const std::shared_ptr<grpc::Channel>& graph);

  SnapshotStore For(std::string repository) const;
  // For one person's private snapshots, which only calls in that name can reach.
  SnapshotStore As(std::string principal) const;
  // The id under which this handle stores the snapshot of a manifest's id.
  std::string IdOf(std::string shared_id) const;

  absl::Status PutObjects(v1::PutObjectsRequest request) const;
  // The data of those that are stored, by key.
  absl::StatusOr<Objects> GetObjects(v1::ObjectKind kind, const std::vector<std::string>& keys,
                                     bool without_data = false) const;

  // Notes are objects of OBJECT_KIND_CHECKOUT. One that is missing reads as empty.
  absl::StatusOr<std::string> ReadNote(const std::string& key) const;
  absl::Status WriteNote(std::string key, std::string data) const;

  // Publishes what `produce` sends, unless it fails. It must send at least one message.
  absl::Status PutSnapshot(const std::string& snapshot, const std::string& parent,
                           absl::FunctionRef<absl::Status(Send)> produce) const;
  absl::StatusOr<bool> PinSnapshot(const std::string& snapshot) const;
  absl::Status ListFiles(const std::string& snapshot,
                         absl::FunctionRef<absl::Status(v1::FileGraph&)> visit) const;

  absl::Status MoveRefs(const std::vector<v1::RefState>& moves,
                        const std::map<std::string, int64_t>& if_valid_from = {}) const;
  absl::StatusOr<v1::RefState> ReadRef(const std::string& ref, std::optional<int64_t> at = {},
                                       std::optional<int64_t> known_at = {}) const;
  absl::StatusOr<std::vector<v1::RefState>> ListRefs(const std::string& prefix,
                                                     bool with_history) const;
  absl::Status DropRefs(const std::vector<std::string>& refs) const;

 private:
  struct Connection;

  v1::RequestContext Context() const;
  template <typename Request>
  Request NewRequest() const;

  std::shared_ptr<Connection> connection_;
  std::string repository_;
  // Empty for what is shared.
  std::string principal_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_INDEXING_SNAPSHOT_STORE_H_
