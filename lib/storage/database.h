// An ordered key-value store in one folder, on RocksDB. Thread-safe.
#ifndef CODELORE_LIB_STORAGE_DATABASE_H_
#define CODELORE_LIB_STORAGE_DATABASE_H_

#include <cstdint>
#include <filesystem>
#include <memory>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "lib/storage/reader.h"
#include "lib/storage/transaction.h"

namespace rocksdb {
class DB;
class Env;
}  // namespace rocksdb

namespace codelore::storage {

enum class Durability {
  // Survives the loss of power once acknowledged, and so do all writes before it.
  kSynced,
  // Survives the death of the process. The loss of power may drop it, with all later writes.
  kBuffered,
};

struct DatabaseOptions {
  // Of the keys and values that the caller writes. It is stamped on a new folder.
  int format_version = 1;
  // Not owned. Tests put their own file system here.
  rocksdb::Env* env = nullptr;
  // For a checkpoint, whose files then stay as they are.
  bool read_only = false;
};

// Keys that start with this byte belong to this library and to journals.
inline constexpr char kOwnKeys = '\xff';

// A record that erases sets this key, which stays while the erased bytes may be in the files.
inline Key PurgeKey() { return Key().Tag(kOwnKeys).Rest("purge"); }

// A full disk gives RESOURCE_EXHAUSTED, and a failed checksum DATA_LOSS.
class Database : public Reader {
 public:
  // Creates the folder if need be. FAILED_PRECONDITION if it has another format, which leaves it
  // untouched; UNAVAILABLE if it is open already; PERMISSION_DENIED if it is not writable.
  static absl::StatusOr<std::unique_ptr<Database>> Open(const std::filesystem::path& folder,
                                                        const DatabaseOptions& options = {});
  ~Database() override;

  absl::StatusOr<std::optional<std::string>> Get(std::string_view key) const override;
  absl::Status Scan(const KeyRange& range, Visitor visit) const override;

  // Atomic. Only a Replica and caches write here: all other writes go through the Journal.
  absl::Status Write(const Transaction& transaction, Durability durability);

  // Starts moving recent writes from memory and the write-ahead log into tables.
  absl::Status StartFlush();
  // Gives the space of deleted keys back to the file system.
  absl::Status Compact(const KeyRange& range);

  // Rewrites all files if PurgeKey is set, and clears it. A crash leaves the work to the next call.
  absl::Status PurgeIfAsked();

  // Makes the new folder `destination` a database with all writes so far. Within one file system
  // it shares their files, and takes little time or room.
  absl::Status Checkpoint(const std::filesystem::path& destination);
  // The same for the database in `folder`, whether this process has it open or not. NOT_FOUND if
  // there is none.
  static absl::Status CheckpointFolder(const std::filesystem::path& folder,
                                       const std::filesystem::path& destination);
  // Reads every table. DATA_LOSS if a checksum fails.
  absl::Status Verify() const;

  // Sets the gauges codelore_rocksdb_* for all databases that the process has open.
  static void PublishMetrics();

  uint64_t DiskBytes() const;
  uint64_t MemoryBytes() const;

 private:
  Database(std::filesystem::path folder, std::unique_ptr<rocksdb::DB> db);

  absl::Status WriteBatch(const Transaction& transaction, Durability durability);

  const std::filesystem::path folder_;
  std::unique_ptr<rocksdb::DB> db_;
  // Held for a whole purge.
  absl::Mutex purging_ ABSL_ACQUIRED_BEFORE(purge_key_mutex_);
  absl::Mutex purge_key_mutex_;
  uint64_t purges_asked_ ABSL_GUARDED_BY(purge_key_mutex_) = 0;
};

}  // namespace codelore::storage

#endif  // CODELORE_LIB_STORAGE_DATABASE_H_
