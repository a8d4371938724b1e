#include "services/ingest/overlays/layer_indexer.h"

#include <algorithm>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/metrics/metrics.h"
#include "lib/status/macros.h"

namespace codelore::ingest {
namespace {

constexpr int kMostRunning = 4;
constexpr int kMostWaiting = 64;
// Snapshots over one base share nearly all of their memory.
constexpr size_t kMostKept = 16;
constexpr absl::Duration kLongestKept = absl::Minutes(30);

}  // namespace

absl::StatusOr<std::string> LayerIndexer::Index(const Layer& layer, const LayerFiles& files,
                                                Progress& progress) {
  RETURN_IF_ERROR(TakeTurn(progress));
  const absl::Cleanup end_turn = [this] {
    const absl::MutexLock lock(mutex_);
    --running_;
  };
  return Build(layer, files, progress);
}

absl::StatusOr<std::string> LayerIndexer::Build(const Layer& layer, const LayerFiles& files,
                                                Progress& progress) {
  const absl::Time start = absl::Now();
  const SnapshotStore store = StoreOf(layer);
  ASSIGN_OR_RETURN(std::shared_ptr<const LinkedSnapshot> from, BaseOf(layer));
  const Manifest target = from->manifest().With(files.changes());
  if (target.SnapshotId() == layer.base) return layer.base;
  std::string id = store.IdOf(target.SnapshotId());
  ASSIGN_OR_RETURN(const bool is_stored, store.PinSnapshot(id));
  if (is_stored) return id;

  // After one more edit, the last layer is nearer than the base.
  std::string line = absl::StrCat(layer.repository, " ", layer.base, " ", layer.principal);
  if (auto last = Find(line);
      last != nullptr &&
      last->manifest().DistanceTo(target) < from->manifest().DistanceTo(target) &&
      store.PinSnapshot(last->id()).value_or(false)) {
    from = std::move(last);
  }
  auto linked = std::make_shared<LinkedSnapshot>(*from);
  std::vector<FileChange> changes = from->manifest().ChangesTo(target);
  const FileReader read = [&](const std::string& path, const FileEntry& entry) {
    return files.Content(path, entry);
  };
  FileLoader loader(store, read, from->manifest(), FactsCache::kUse, progress);
  RETURN_IF_ERROR(loader.Prepare(changes));
  RETURN_IF_ERROR(linked->Advance(changes, loader, store, progress).status());
  id = linked->id();
  Keep(std::move(line), std::move(linked));

  static const metrics::Timer timer("codelore_layer_seconds", "Time to index one private layer.");
  timer.Observe(absl::Now() - start);
  return id;
}

absl::StatusOr<std::shared_ptr<const LinkedSnapshot>> LayerIndexer::BaseOf(const Layer& layer) {
  std::string key = absl::StrCat(layer.repository, " ", layer.base);
  std::shared_ptr<const LinkedSnapshot> base = Find(key);
  if (base != nullptr) return base;
  if (options_.copy_linked) base = options_.copy_linked(layer.repository, layer.base);
  if (base == nullptr) {
    ASSIGN_OR_RETURN(base, LinkedSnapshot::Restore(store_.For(layer.repository), layer.base));
  }
  Keep(std::move(key), base);
  return base;
}

std::shared_ptr<const LinkedSnapshot> LayerIndexer::Find(const std::string& key) {
  const absl::MutexLock lock(mutex_);
  const auto found = std::ranges::find(kept_, key, &Kept::key);
  if (found == kept_.end()) return nullptr;
  kept_.splice(kept_.begin(), kept_, found);
  found->used = absl::Now();
  return found->snapshot;
}

void LayerIndexer::Keep(std::string key, std::shared_ptr<const LinkedSnapshot> snapshot) {
  // Freeing takes time, so it happens after the lock is released.
  std::list<Kept> dropped;
  const absl::MutexLock lock(mutex_);
  if (const auto old = std::ranges::find(kept_, key, &Kept::key); old != kept_.end()) {
    dropped.splice(dropped.end(), kept_, old);
  }
  const absl::Time now = absl::Now();
  kept_.push_front({std::move(key), std::move(snapshot), now});
  while (kept_.size() > kMostKept || now - kept_.back().used > kLongestKept) {
    dropped.splice(dropped.end(), kept_, std::prev(kept_.end()));
  }
}

absl::Status LayerIndexer::TakeTurn(const Progress& progress) {
  const absl::MutexLock lock(mutex_);
  if (waiting_ >= kMostWaiting) {
    return absl::UnavailableError("too many private edits wait to be indexed; try again shortly");
  }
  ++waiting_;
  const auto has_room = +[](int* running) { return *running < kMostRunning; };
  absl::Status alive;
  while (alive.ok() &&
         !mutex_.AwaitWithTimeout(absl::Condition(has_room, &running_), absl::Milliseconds(200))) {
    alive = progress.CheckAlive();
  }
  --waiting_;
  if (alive.ok()) ++running_;
  return alive;
}

}  // namespace codelore::ingest
