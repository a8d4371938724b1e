// Takes the files of one update from bytes to stored texts and facts, and hands the linker the
// facts of any file. Facts are cached under blob id, language and indexer version, so a content is
// parsed once whatever its path, branch or working tree.
#ifndef CODELORE_SERVICES_INGEST_INDEXING_FILE_LOADER_H_
#define CODELORE_SERVICES_INGEST_INDEXING_FILE_LOADER_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "services/ingest/indexing/progress.h"
#include "services/ingest/indexing/snapshot_store.h"
#include "services/ingest/link/program.h"
#include "services/ingest/sources/file_reader.h"

namespace codelore::ingest {

enum class FactsCache {
  kUse,
  // For old versions, which are seldom linked again.
  kReadOnly,
  // Parse and store everything anew.
  kReplace,
};

// The key of a file's facts among the store's objects.
std::string FactsKey(std::string_view blob_id, const Language& language);

class FileLoader final : public FactsSource {
 public:
  // `base` has the versions that the changes replace. All references must outlive this.
  FileLoader(const SnapshotStore& store, const FileReader& read, const Manifest& base,
             FactsCache cache, Progress& progress)
      : store_(store), read_(read), base_(base), cache_(cache), progress_(progress) {}

  // Works on all cores. Gives each file that is to be indexed its measure, and corrects the entry
  // of one that has changed since it was scanned.
  absl::Status Prepare(std::vector<FileChange>& changes);

  // For a prepared file that has no measure.
  std::string SkipReason(const std::string& path, const FileEntry& entry) const;

  uint32_t files_parsed() const { return files_parsed_; }

  // Parses the stored text if the stored facts are missing or damaged.
  absl::StatusOr<std::shared_ptr<const FileFacts>> Load(const SourceFile& file) override;

 private:
  struct Batch;
  // Held until the linker takes them, if the budget has room.
  struct Prepared {
    std::shared_ptr<const FileFacts> held;
    std::weak_ptr<const FileFacts> alive;
  };

  absl::Status PrepareBatch(std::span<FileChange* const> changes);
  absl::Status PrepareFile(FileChange& change, Batch& batch);
  // A failure is a reason to skip the file.
  absl::Status AddText(const std::string& path, FileEntry& entry, std::string bytes, Batch& batch);
  absl::Status AddFacts(const FileEntry& entry, const FileEntry* earlier, std::string_view text,
                        Batch& batch);
  bool IsPrepared(const std::string& key) const;
  std::shared_ptr<const FileFacts> TakePrepared(const std::string& key);

  const SnapshotStore& store_;
  const FileReader& read_;
  const Manifest& base_;
  const FactsCache cache_;
  Progress& progress_;
  std::atomic<uint32_t> files_parsed_ = 0;

  mutable absl::Mutex mutex_;
  absl::flat_hash_map<std::string, Prepared> facts_ ABSL_GUARDED_BY(mutex_);
  size_t held_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::flat_hash_map<std::string, std::string> skip_reasons_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_INDEXING_FILE_LOADER_H_
