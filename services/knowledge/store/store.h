// The knowledge of all repositories, in a database of its own. Thread-safe.
//
// The database is opened on first use, and created by the first write, so a user who stores nothing
// pays nothing. A failure to open it is the failure of that call; the next one tries again.
#ifndef CODELORE_SERVICES_KNOWLEDGE_STORE_STORE_H_
#define CODELORE_SERVICES_KNOWLEDGE_STORE_STORE_H_

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "lib/storage/database.h"
#include "lib/storage/journal.h"
#include "lib/storage/lru_cache.h"
#include "lib/storage/volumes.h"
#include "services/knowledge/store/view.h"

namespace codelore::knowledge {

struct StoreOptions {
  storage::EmbeddedJournal::Clock clock = absl::Now;
  // As in DatabaseOptions.
  rocksdb::Env* env = nullptr;
  // Of KnowledgeSchema(). If set, they take the place of a database in the store's folder.
  std::shared_ptr<storage::Volumes> volumes;
};

struct Applied {
  Micros time = 0;
  pb::Change change;
};

class Store {
 public:
  explicit Store(std::filesystem::path folder, StoreOptions options = {});
  ~Store();

  // INVALID_ARGUMENT if the moment's known_at is in the future. The store must outlive the view.
  absl::StatusOr<View> Read(std::string_view repository, const v1::KnowledgeMoment& moment = {});

  // After an erasure it returns only once the bytes have left the database's files.
  absl::StatusOr<Applied> Append(const pb::Record& record,
                                 storage::Durability durability = storage::Durability::kSynced);

  // Keeps vectors by id, outside the journal, unless there has been an erasure since `view`.
  absl::Status CacheVectors(const View& view,
                            std::span<const std::pair<std::string, std::string>> vectors);

  uint64_t DiskBytes() const;

 private:
  // Without a database if there is none and `create` is false.
  absl::StatusOr<storage::Volume> Open(std::string_view repository, bool create)
      ABSL_LOCKS_EXCLUDED(open_mutex_);
  void Adopt(std::shared_ptr<storage::Volumes> volumes) ABSL_EXCLUSIVE_LOCKS_REQUIRED(open_mutex_);
  absl::StatusOr<std::shared_ptr<const Merges>> MergesOf(const Tables& tables,
                                                         const pb::Summary& summary,
                                                         Micros known_at);

  const std::filesystem::path folder_;
  const StoreOptions options_;
  absl::Mutex open_mutex_;
  std::shared_ptr<storage::Volumes> owned_ ABSL_GUARDED_BY(open_mutex_);
  std::atomic<storage::Volumes*> opened_ = nullptr;
  // Held while an erasure is written.
  absl::Mutex erasure_mutex_;
  storage::LruCache<Merges> merges_;
};

}  // namespace codelore::knowledge

#endif  // CODELORE_SERVICES_KNOWLEDGE_STORE_STORE_H_
