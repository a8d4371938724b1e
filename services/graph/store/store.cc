#include "services/graph/store/store.h"

#include <functional>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_set.h"

namespace codelore::graph {

Repository::Repository(Partition own_partition, Caches* shared_caches)
    : partition(std::move(own_partition)),
      caches(*shared_caches),
      leases(partition.clock),
      objects(&partition, &leases),
      manifests(&partition, &leases, &objects, &caches.manifests),
      segments(&partition, &objects),
      loader(&partition, &objects, &manifests, &segments, &caches) {}

Store::Store(storage::Volumes* volumes, storage::EmbeddedJournal::Clock clock,
             const MemoryBudget& budget)
    : volumes_(*volumes),
      clock_(std::move(clock)),
      caches_{SnapshotCache(budget.snapshots), ManifestCache(budget.manifests),
              storage::LruCache<std::string>(budget.texts)} {
  volumes_.Watch(std::bind_front(&Store::Commit, this));
  // Only the embedded journal's one volume is ever rebuilt.
  volumes_.All().front().database->WatchRebuilds([this] {
    caches_.snapshots.Clear();
    caches_.manifests.Clear();
  });
}

Store::~Store() {
  volumes_.All().front().database->WatchRebuilds(nullptr);
  volumes_.Watch(nullptr);
}

absl::StatusOr<std::shared_ptr<const Snapshot>> Store::Open(std::string_view repository_id,
                                                            std::string_view snapshot) {
  Repository& opened = repository(repository_id);
  RETURN_IF_ERROR(opened.partition.held);
  return opened.loader.Open(snapshot);
}

Repository& Store::repository(std::string_view id) {
  const absl::MutexLock lock(mutex_);
  if (const auto known = repositories_.find(id); known != repositories_.end()) return known->second;
  const absl::StatusOr<storage::Volume> own = volumes_.Of(id);
  const storage::Volume volume = own.ok() ? *own : volumes_.All().front();
  Partition partition{std::string(id), volume.database, volume.journal, clock_,
                      volume.leads,    volume.writer,   own.status()};
  return repositories_.try_emplace(id, std::move(partition), &caches_).first->second;
}

absl::StatusOr<std::vector<std::string>> Store::ListRepositories() const {
  std::vector<std::string> ids;
  for (const storage::Volume& volume : volumes_.All()) {
    // Ids are UTF-8, so they all lie before the journal's own keys.
    storage::KeyRange rest{"", {storage::kOwnKeys}};
    while (true) {
      std::optional<std::string> id;
      RETURN_IF_ERROR(volume.database->Scan(rest, [&](std::string_view key, std::string_view) {
        id = storage::Key::FirstText(key);
        return false;
      }));
      if (!id) break;
      rest.begin = storage::Key().Text(*id).range().end;
      ids.push_back(*std::move(id));
    }
  }
  return ids;
}

uint64_t Store::DiskBytes() const {
  uint64_t bytes = 0;
  for (const storage::Volume& volume : volumes_.All()) bytes += volume.database->DiskBytes();
  return bytes;
}

uint64_t Store::MemoryBytes() const {
  uint64_t bytes = caches_.snapshots.bytes() + caches_.manifests.bytes() + caches_.texts.bytes();
  for (const storage::Volume& volume : volumes_.All()) bytes += volume.database->MemoryBytes();
  return bytes;
}

absl::Status Store::Commit(const storage::Transaction& transaction,
                           absl::FunctionRef<absl::Status()> commit) {
  // A record changes one repository, whose keys come before the journal's own.
  const storage::Transaction::Changes& changes = transaction.changes();
  const std::string& first = changes.begin()->first;
  if (first.starts_with(storage::kOwnKeys)) return commit();
  const std::string id = storage::Key::FirstText(first);
  const std::string manifests = KeyOf(id, Space::kManifests).bytes();
  std::vector<std::string_view> changed;
  absl::flat_hash_set<std::string_view> deleted;
  for (auto change = changes.lower_bound(manifests);
       change != changes.end() && change->first.starts_with(manifests); ++change) {
    const std::string_view key = change->first;
    if (change->second) {
      // No reader has a new manifest, so none need wait for its write.
      ASSIGN_OR_RETURN(const auto earlier, repository(id).partition.database->Get(key));
      if (!earlier) continue;
    } else {
      deleted.insert(key.substr(manifests.size()));
    }
    changed.push_back(key);
  }
  if (changed.empty()) return commit();
  RETURN_IF_ERROR(repository(id).manifests.Commit(changed, commit));
  caches_.snapshots.EraseIf(id,
                            [&](std::string_view snapshot) { return deleted.contains(snapshot); });
  return absl::OkStatus();
}

}  // namespace codelore::graph
