// The file SYNCED, which says how far a database had durably got.
//
// RocksDB takes a log or a manifest that has lost its end for one that a crash cut short, opens at
// an earlier state, and deletes the tables that came later. The mark tells the two cases apart. It
// is written after what it vouches for and never synced, so it may be behind, but never ahead.
#ifndef CODELORE_LIB_STORAGE_SYNC_MARK_H_
#define CODELORE_LIB_STORAGE_SYNC_MARK_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "rocksdb/db.h"
#include "rocksdb/env.h"
#include "rocksdb/listener.h"

namespace codelore::storage {

// Both numbers only grow.
struct Reach {
  static Reach Of(rocksdb::DB& db);

  // Of the last write.
  uint64_t sequence = 0;
  // The number of the oldest log whose writes are not yet in tables.
  uint64_t oldest_log = 0;
};

// Thread-safe. A failure to write the file only leaves it behind.
class SyncMark : public rocksdb::EventListener {
 public:
  // None if the file is missing or garbled.
  static std::optional<Reach> Read(const std::filesystem::path& folder);

  // `db` has just opened, with this among its listeners.
  void Start(rocksdb::DB& db, const std::filesystem::path& folder);
  void Advance(Reach durable);

  void OnFlushCompleted(rocksdb::DB* db, const rocksdb::FlushJobInfo& flush) override;

 private:
  absl::Mutex mutex_;
  std::unique_ptr<rocksdb::RandomRWFile> file_ ABSL_GUARDED_BY(mutex_);
  Reach reach_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::storage

#endif  // CODELORE_LIB_STORAGE_SYNC_MARK_H_
