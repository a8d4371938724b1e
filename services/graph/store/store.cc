#include "services/graph/store/store.h"

#include <optional>
#include <utility>

namespace codelore::graph {

Repository::Repository(Partition own_partition, Caches* shared_caches)
    : partition(std::move(own_partition)),
      caches(*shared_caches),
      leases(partition.clock),
      objects(&partition, &leases),
      manifests(&partition, &leases, &objects, &caches.manifests),
      segments(&partition, &objects),
      loader(&partition, &objects, &manifests, &segments, &caches) {}

Store::Store(storage::Database* database, storage::Journal* journal,
             storage::EmbeddedJournal::Clock clock, const MemoryBudget& budget)
    : database_(database),
      journal_(journal),
      clock_(std::move(clock)),
      caches_{SnapshotCache(budget.snapshots), ManifestCache(budget.manifests),
              storage::LruCache<std::string>(budget.texts)} {}

absl::StatusOr<std::shared_ptr<const Snapshot>> Store::Open(std::string_view repository_id,
                                                            std::string_view snapshot) {
  return repository(repository_id).loader.Open(snapshot);
}

Repository& Store::repository(std::string_view id) {
  const absl::MutexLock lock(mutex_);
  if (const auto known = repositories_.find(id); known != repositories_.end()) return known->second;
  Partition partition{std::string(id), database_, journal_, clock_};
  return repositories_.try_emplace(id, std::move(partition), &caches_).first->second;
}

absl::StatusOr<std::vector<std::string>> Store::ListRepositories() const {
  std::vector<std::string> ids;
  // Ids are UTF-8, so they all lie before the journal's own key.
  storage::KeyRange rest{"", "\xff"};
  while (true) {
    std::optional<std::string> id;
    RETURN_IF_ERROR(database_->Scan(rest, [&](std::string_view key, std::string_view) {
      id = storage::Key::FirstText(key);
      return false;
    }));
    if (!id) return ids;
    rest.begin = storage::Key().Text(*id).range().end;
    ids.push_back(*std::move(id));
  }
}

uint64_t Store::MemoryBytes() const {
  return database_->MemoryBytes() + caches_.snapshots.bytes() + caches_.manifests.bytes() +
         caches_.texts.bytes();
}

}  // namespace codelore::graph
