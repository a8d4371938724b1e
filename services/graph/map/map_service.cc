#include "services/graph/map/map_service.h"

#include <chrono>
#include <list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/synchronization/mutex.h"
#include "lib/privacy/privacy.h"
#include "lib/rpc/status.h"
#include "lib/status/macros.h"
#include "proto/v1/map.grpc.pb.h"
#include "services/graph/map/maps.h"
#include "services/graph/search/lookup.h"

namespace codelore::graph {
namespace {

// The links of the snapshots that were mapped last. Thread-safe.
class FileLinkCache {
 public:
  using Key = std::pair<std::string, std::string>;
  using Links = std::shared_ptr<const std::vector<FileLink>>;

  // Null if they are not kept.
  Links Find(const Key& key) ABSL_LOCKS_EXCLUDED(mutex_) {
    const absl::MutexLock lock(mutex_);
    const auto entry = absl::c_find_if(entries_, [&](const auto& e) { return e.first == key; });
    if (entry == entries_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, entry);
    return entry->second;
  }

  void Add(const Key& key, const Links& links) ABSL_LOCKS_EXCLUDED(mutex_) {
    const absl::MutexLock lock(mutex_);
    entries_.emplace_front(key, links);
    links_ += links->size();
    while (entries_.size() > 1 && (entries_.size() > kMaxSnapshots || links_ > kMaxLinks)) {
      links_ -= entries_.back().second->size();
      entries_.pop_back();
    }
  }

 private:
  static constexpr size_t kMaxSnapshots = 16;
  // 16 MB.
  static constexpr size_t kMaxLinks = 1'000'000;

  absl::Mutex mutex_;
  // The last used first.
  std::list<std::pair<Key, Links>> entries_ ABSL_GUARDED_BY(mutex_);
  size_t links_ ABSL_GUARDED_BY(mutex_) = 0;
};

class MapService final : public v1::MapService::Service {
 public:
  explicit MapService(SnapshotSource& snapshots) : snapshots_(snapshots) {}

  grpc::Status GetMap(grpc::ServerContext* context, const v1::GetMapRequest* request,
                      v1::GetMapResponse* response) override {
    return rpc::Reply(Map(*context, *request), response);
  }

  grpc::Status GetNeighbourhood(grpc::ServerContext* /*context*/,
                                const v1::GetNeighbourhoodRequest* request,
                                v1::GetNeighbourhoodResponse* response) override {
    const auto snapshot = Open(request->context(), request->snapshot());
    if (!snapshot.ok()) return rpc::ToGrpc(snapshot.status());
    return rpc::Reply(MapNeighbourhood(**snapshot, *request), response);
  }

 private:
  absl::StatusOr<std::shared_ptr<const Snapshot>> Open(const v1::RequestContext& context,
                                                       const std::string& snapshot) {
    RETURN_IF_ERROR(privacy::CheckRead(context, snapshot));
    return snapshots_.Open(context.repository(), snapshot);
  }

  absl::StatusOr<v1::GetMapResponse> Map(const grpc::ServerContext& context,
                                         const v1::GetMapRequest& request) {
    ASSIGN_OR_RETURN(const auto snapshot, Open(request.context(), request.snapshot()));
    if (request.node() != 0) {
      const std::optional<Node> node = snapshot->FindNode(request.node());
      if (!node || node->is_package()) {
        return absl::NotFoundError("This revision has no symbol with that id.");
      }
      return MapSymbols(*snapshot, *node, request);
    }
    if (const std::optional<File> file = snapshot->FindFile(request.path())) {
      RETURN_IF_ERROR(CheckIndexed(*file));
      return MapSymbols(*snapshot, file->node(), request);
    }

    const FileLinkCache::Key key(request.context().repository(), request.snapshot());
    FileLinkCache::Links links = cache_.Find(key);
    if (links == nullptr) {
      const auto go_on = [deadline = context.deadline()] {
        return std::chrono::system_clock::now() < deadline
                   ? absl::OkStatus()
                   : absl::DeadlineExceededError("The map was not ready by the deadline.");
      };
      ASSIGN_OR_RETURN(std::vector<FileLink> counted, CountFileLinks(*snapshot, go_on));
      links = std::make_shared<const std::vector<FileLink>>(std::move(counted));
      cache_.Add(key, links);
    }
    return MapFolder(*snapshot, *links, request);
  }

  SnapshotSource& snapshots_;
  FileLinkCache cache_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeMapService(SnapshotSource& snapshots) {
  return std::make_unique<MapService>(snapshots);
}

}  // namespace codelore::graph
