#include "services/graph/store/snapshot_loader.h"

#include <algorithm>
#include <utility>

#include "lib/metrics/metrics.h"
#include "services/graph/store/layering.h"

namespace codelore::graph {
namespace {

// What building a file costs besides its text, in bytes of text.
constexpr uint64_t kFileOverhead = 1024;
// A merge of more text than this would delay the answer after a save. It waits until there are so
// many layers that reads suffer.
constexpr uint64_t kQuickMergeBytes = 256 << 10;
constexpr size_t kManyLayers = 10;

// Files that are to become one segment.
struct Pending {
  void Add(std::string_view record, uint64_t size) {
    records.push_back(record);
    bytes += size + kFileOverhead;
  }
  void Add(const Pending& more) {
    records.insert(records.end(), more.records.begin(), more.records.end());
    bytes += more.bytes;
  }

  std::vector<std::string_view> records;
  uint64_t bytes = 0;
};

Pending FilesOf(const Layer& layer, bool visible) {
  Pending files;
  const Segment& segment = *layer.segment;
  for (uint32_t number = 0; number < segment.files.size(); ++number) {
    const File file(&segment, number);
    if (layer.Shows(number) == visible) {
      files.Add(segment.String(file.row().record), file.skipped() ? 0 : file.size());
    }
  }
  return files;
}

// Moves the files of layers that are over a third hidden into `pending`, so that the old versions
// of files that change often leave memory. That costs at most a quick merge, or as much again.
void TakeInWornLayers(std::vector<Layer>& layers, Pending& pending) {
  const uint64_t most_bytes = std::max(kQuickMergeBytes, 2 * pending.bytes);
  for (size_t i = layers.size() - 1; i > 0; --i) {
    const Pending visible = FilesOf(layers[i], /*visible=*/true);
    const bool is_worn = 2 * FilesOf(layers[i], /*visible=*/false).bytes > visible.bytes;
    if (!is_worn || pending.bytes + visible.bytes > most_bytes) continue;
    pending.Add(visible);
    layers.erase(layers.begin() + static_cast<ptrdiff_t>(i));
  }
}

metrics::Counter CacheRequests(const std::string& result) {
  return {"codelore_snapshot_cache_requests_total",
          "Snapshots asked for, by whether they were in memory.",
          {{"result", result}}};
}

bool IsAllHidden(const Layer& layer) { return std::ranges::count(layer.hidden, false) == 0; }

}  // namespace

std::vector<std::string_view> RecordsOf(const stored::Manifest& base) {
  std::vector<std::string_view> records;
  records.reserve(base.entries_size());
  for (const stored::ManifestEntry& entry : base.entries()) records.push_back(entry.record());
  return records;
}

absl::StatusOr<std::shared_ptr<const Snapshot>> SnapshotLoader::Open(std::string_view id) {
  RETURN_IF_ERROR(manifests_.Hold(id).status());
  static const metrics::Counter hits = CacheRequests("hit");
  static const metrics::Counter misses = CacheRequests("miss");
  if (auto cached = caches_.snapshots.Find(repository_, id)) {
    hits.Add();
    return cached;
  }
  misses.Add();
  const absl::MutexLock lock(loading_);
  if (auto cached = caches_.snapshots.Find(repository_, id)) return cached;
  ASSIGN_OR_RETURN(const ManifestChain chain, manifests_.Chain(id));
  ASSIGN_OR_RETURN(std::vector<Layer> layers, LoadLayers(chain));
  return Remember(id, std::move(layers));
}

void SnapshotLoader::AdoptBase(std::string_view id, std::shared_ptr<const Segment> segment,
                               bool was_stored) {
  const absl::MutexLock lock(loading_);
  if (was_stored) caches_.snapshots.EraseIf(repository_, [](std::string_view) { return true; });
  std::vector<Layer> layers;
  PushLayer(layers, std::move(segment));
  Remember(id, std::move(layers));
}

absl::Status SnapshotLoader::Exclude(absl::FunctionRef<absl::Status()> change) {
  const absl::MutexLock lock(loading_);
  return change();
}

absl::StatusOr<std::vector<Layer>> SnapshotLoader::LoadLayers(const ManifestChain& chain) {
  std::vector<Layer> layers;
  size_t depth = 0;
  while (layers.empty() && depth + 1 < chain.manifests.size()) {
    const auto ancestor = caches_.snapshots.Find(repository_, chain.manifests[++depth]->snapshot());
    if (ancestor != nullptr) layers.assign(ancestor->layers().begin(), ancestor->layers().end());
  }
  if (layers.empty()) {
    ASSIGN_OR_RETURN(auto base, segments_.OpenBase(RecordsOf(chain.base())));
    PushLayer(layers, std::move(base));
  }
  RETURN_IF_ERROR(AddLayer(chain.Changes(depth), layers));
  return layers;
}

absl::Status SnapshotLoader::AddLayer(const ManifestChain::Entries& changes,
                                      std::vector<Layer>& layers) {
  Pending pending;
  for (const stored::ManifestEntry* entry : changes) {
    HidePath(layers, entry->path());
    if (!entry->record().empty()) pending.Add(entry->record(), entry->size());
  }
  layers.erase(std::remove_if(layers.begin() + 1, layers.end(), IsAllHidden), layers.end());
  if (pending.records.empty()) return absl::OkStatus();

  TakeInWornLayers(layers, pending);
  size_t kept = layers.size();
  for (; kept > 1; --kept) {
    const Pending top = FilesOf(layers[kept - 1], /*visible=*/true);
    const bool affordable = top.bytes + pending.bytes <= kQuickMergeBytes || kept >= kManyLayers;
    if (top.bytes > 2 * pending.bytes || !affordable) break;
    pending.Add(top);
  }
  ASSIGN_OR_RETURN(auto segment, segments_.Build(pending.records));
  layers.resize(kept);
  PushLayer(layers, std::move(segment));
  return absl::OkStatus();
}

std::shared_ptr<const Snapshot> SnapshotLoader::Remember(std::string_view id,
                                                         std::vector<Layer> layers) {
  auto snapshot = std::make_shared<const Snapshot>(
      std::move(layers), [this](std::string_view blob_id) { return ReadText(blob_id); });
  caches_.snapshots.Put(repository_, id, snapshot);
  return snapshot;
}

absl::StatusOr<Snapshot::Text> SnapshotLoader::ReadText(std::string_view blob_id) {
  const storage::Key key = ObjectKey(repository_, stored::OBJECT_KIND_TEXT, blob_id);
  if (Snapshot::Text cached = caches_.texts.Find(key.bytes())) return cached;
  ASSIGN_OR_RETURN(std::string data, objects_.Read(stored::OBJECT_KIND_TEXT, blob_id));
  auto text = std::make_shared<const std::string>(std::move(data));
  caches_.texts.Put(key.bytes(), text, text->size());
  return text;
}

}  // namespace codelore::graph
