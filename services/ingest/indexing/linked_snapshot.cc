#include "services/ingest/indexing/linked_snapshot.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "lib/rpc/limits.h"
#include "lib/status/macros.h"
#include "services/ingest/extract/extract.h"
#include "services/ingest/languages/registry.h"
#include "services/ingest/link/facts_budget.h"

namespace codelore::ingest {
namespace {

// The graph service unpacks a message into about six times its size.
constexpr size_t kLayerMessageBytes = rpc::kBatchBytes / 4;

// Gathers files from several threads into messages of bounded size.
class LayerWriter {
 public:
  explicit LayerWriter(SnapshotStore::Send send) : send_(send) {}

  // The file waits as bytes. On the wire they are an element of `files` like any other.
  absl::Status Add(const v1::FileGraph& file) {
    std::string bytes = file.SerializeAsString();
    return Append(bytes.size(), [&](v1::PutSnapshotRequest& batch) {
      batch.mutable_unknown_fields()->AddLengthDelimited(v1::PutSnapshotRequest::kFilesFieldNumber,
                                                         std::move(bytes));
    });
  }

  absl::Status Remove(const std::string& path) {
    return Append(path.size(), [&](auto& batch) { batch.add_removed_paths(path); });
  }

  absl::Status Finish() {
    const absl::MutexLock lock(batch_mutex_);
    return Send(batch_);
  }

 private:
  absl::Status Append(size_t bytes, absl::FunctionRef<void(v1::PutSnapshotRequest&)> append) {
    v1::PutSnapshotRequest full;
    {
      const absl::MutexLock lock(batch_mutex_);
      append(batch_);
      batch_bytes_ += bytes;
      if (batch_bytes_ < kLayerMessageBytes) return absl::OkStatus();
      batch_bytes_ = 0;
      full.Swap(&batch_);
    }
    return Send(full);
  }

  absl::Status Send(v1::PutSnapshotRequest& batch) {
    const absl::MutexLock lock(send_mutex_);
    return send_(batch);
  }

  absl::Mutex batch_mutex_;
  v1::PutSnapshotRequest batch_ ABSL_GUARDED_BY(batch_mutex_);
  size_t batch_bytes_ ABSL_GUARDED_BY(batch_mutex_) = 0;
  absl::Mutex send_mutex_;
  const SnapshotStore::Send send_;
};

// For an update whose facts exceed the budget, and so come from the store. The linker asks for
// neighbours at about the same time, so they are fetched in one call.
class ReadAhead final : public FactsSource {
 public:
  ReadAhead(const std::vector<FileChange>& changes, FileLoader& loader, const SnapshotStore& store)
      : changes_(changes), loader_(loader), store_(store) {}

  absl::StatusOr<std::shared_ptr<const FileFacts>> Load(const SourceFile& file) override {
    // The loader holds at most a budget's worth, and gives those first.
    if (given_bytes_ > FactsBudget()) {
      if (auto facts = DecodeFacts(Fetch(file)); facts.ok()) return facts;
    }
    ASSIGN_OR_RETURN(auto facts, loader_.Load(file));
    given_bytes_ += MemoryOf(*facts);
    return facts;
  }

 private:
  static constexpr size_t kNeighbours = 16;
  static constexpr size_t kMostBytesAhead = 8 << 20;

  // Empty if the facts cannot be had this way.
  std::string Fetch(const SourceFile& file) {
    const std::string key = FactsKey(file.blob_id, *file.language);
    {
      const absl::MutexLock lock(mutex_);
      if (const auto found = ahead_.find(key); found != ahead_.end()) return found->second;
    }
    const size_t place =
        std::ranges::lower_bound(changes_, file.path, {}, &FileChange::path) - changes_.begin();
    if (place == changes_.size() || changes_[place].path != file.path) return "";
    const size_t first = place - place % kNeighbours;
    std::vector<std::string> keys;
    for (size_t i = first; i < std::min(first + kNeighbours, changes_.size()); ++i) {
      const auto& entry = changes_[i].entry;
      if (entry && entry->language)
        keys.push_back(FactsKey(BytesOf(entry->blob), *entry->language));
    }
    auto fetched = store_.GetObjects(v1::OBJECT_KIND_FACTS, keys);
    if (!fetched.ok()) return "";
    const absl::MutexLock lock(mutex_);
    if (bytes_ahead_ > kMostBytesAhead) {
      ahead_.clear();
      bytes_ahead_ = 0;
    }
    for (auto& [neighbour, bytes] : *fetched) {
      bytes_ahead_ += bytes.size();
      ahead_[neighbour] = std::move(bytes);
    }
    return ahead_[key];
  }

  // Sorted by path.
  const std::vector<FileChange>& changes_;
  FileLoader& loader_;
  const SnapshotStore& store_;
  std::atomic<size_t> given_bytes_ = 0;
  absl::Mutex mutex_;
  SnapshotStore::Objects ahead_ ABSL_GUARDED_BY(mutex_);
  size_t bytes_ahead_ ABSL_GUARDED_BY(mutex_) = 0;
};

// A skipped file keeps its blob and language, so that its manifest entry can be restored.
v1::FileGraph SkippedFile(const FileChange& change, const FileLoader& loader) {
  const FileEntry& entry = *change.entry;
  v1::FileGraph file;
  file.set_path(change.path);
  file.set_skip_reason(loader.SkipReason(change.path, entry));
  if (entry.refusal == Refusal::kNone) file.set_blob_id(BytesOf(entry.blob));
  if (entry.language != nullptr) file.set_language(NameOf(*entry.language));
  return file;
}

}  // namespace

absl::StatusOr<std::unique_ptr<LinkedSnapshot>> LinkedSnapshot::Restore(
    const SnapshotStore& store, const std::string& snapshot) {
  auto restored = std::make_unique<LinkedSnapshot>();
  std::vector<FileChange> files;
  RETURN_IF_ERROR(store.ListFiles(snapshot, [&](v1::FileGraph& file) {
    FileEntry entry{.language = LanguageNamed(file.language()),
                    .blob = ObjectIdFrom(file.blob_id()),
                    .refusal = RefusalFor(file.skip_reason())};
    if (file.skip_reason().empty())
      entry.measure = {file.loc(), static_cast<uint32_t>(file.size())};
    files.push_back({file.path(), entry});
    if (!entry.measure) return absl::OkStatus();
    return restored->program_.Restore({file.path(), file.blob_id(), entry.language},
                                      file.link_state());
  }));
  restored->manifest_ = Manifest().With(std::move(files));
  restored->id_ = restored->manifest_.SnapshotId();
  if (restored->id_ == snapshot) return restored;
  return absl::FailedPreconditionError("another version of the indexer made the snapshot");
}

absl::StatusOr<size_t> LinkedSnapshot::Advance(const std::vector<FileChange>& changes,
                                               FileLoader& loader, const SnapshotStore& store,
                                               Progress& progress) {
  Manifest next = manifest_.With(changes);
  std::string next_id = store.IdOf(next.SnapshotId());
  if (next_id == id_) return 0;
  size_t linked = 0;
  RETURN_IF_ERROR(store.PutSnapshot(next_id, id_, [&](SnapshotStore::Send send) -> absl::Status {
    LayerWriter layer(send);
    std::vector<SourceFile> changed;
    std::vector<std::string> removed;
    for (const FileChange& change : changes) {
      const auto& [path, entry] = change;
      if (entry && entry->measure) {
        changed.push_back({path, std::string(BytesOf(entry->blob)), entry->language});
        continue;
      }
      const FileEntry* old = manifest_.Find(path);
      if (old != nullptr && old->measure) removed.push_back(path);
      if (entry) RETURN_IF_ERROR(layer.Add(SkippedFile(change, loader)));
      if (!entry && old != nullptr) RETURN_IF_ERROR(layer.Remove(path));
    }
    progress.Begin(Phase::kLinking, changed.size());
    const auto emit = [&](const SourceFile& file, v1::FileGraph& graph) {
      RETURN_IF_ERROR(progress.CheckAlive());
      const FileEntry::Measure& measure = *next.Find(file.path)->measure;
      graph.set_loc(measure.lines);
      graph.set_size(measure.bytes);
      graph.mutable_symbols(0)->set_end_line(std::max(1U, measure.lines));
      ++progress.files_done;
      return layer.Add(graph);
    };
    ReadAhead facts(changes, loader, store);
    ASSIGN_OR_RETURN(linked, program_.Update(std::move(changed), removed, facts, emit));
    progress.phase = Phase::kStoring;
    return layer.Finish();
  }));
  id_ = std::move(next_id);
  manifest_ = std::move(next);
  return linked;
}

}  // namespace codelore::ingest
