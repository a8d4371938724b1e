// An ordered key-value store in one folder, on RocksDB. Thread-safe.
#ifndef CODELORE_LIB_STORAGE_DATABASE_H_
#define CODELORE_LIB_STORAGE_DATABASE_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "lib/storage/reader.h"
#include "lib/storage/transaction.h"

namespace rocksdb {
class Env;
}  // namespace rocksdb

namespace codelore::storage {

class Database;
class Engine;

enum class Durability {
  // Survives the loss of power once acknowledged, and so do all writes before it.
  kSynced,
  // Survives the death of the process. The loss of power may drop it, with all later writes.
  kBuffered,
};

// Given all that could be read of a damaged database, deletes what is of no use without the rest.
// It returns a sentence on what users have lost, or nothing. It must use no other database.
using Mender = std::function<absl::StatusOr<std::string>(Database& salvaged)>;

struct DatabaseOptions {
  // Of the keys and values that the caller writes. It is stamped on a new folder.
  int format_version = 1;
  // Not owned. Tests put their own file system here.
  rocksdb::Env* env = nullptr;
  // Nothing is written, created or rebuilt. NOT_FOUND if there is no database.
  bool read_only = false;
  // For the only copy of what users wrote. It is read whole before it opens, and once it is found
  // damaged nothing writes to it.
  bool irreplaceable = false;
  // For what can be made again. When damage shows, the folder is set aside, and what can be read of
  // it takes its place. Calls that meet this give UNAVAILABLE, and can be repeated at once.
  Mender mend;
};

// Keys that start with this byte belong to this library and to journals.
inline constexpr char kOwnKeys = '\xff';

// A record that erases sets this key, which stays while the erased bytes may be in the files.
inline Key PurgeKey() { return Key().Tag(kOwnKeys).Rest("purge"); }

// A full disk gives RESOURCE_EXHAUSTED, and damage that is not mended DATA_LOSS.
class Database : public Reader {
 public:
  // Creates the folder if need be. FAILED_PRECONDITION if it has another format, and DATA_LOSS if
  // it is damaged or lacks a synced write: both leave it untouched. UNAVAILABLE if it is open
  // already; PERMISSION_DENIED if it is not writable.
  static absl::StatusOr<std::unique_ptr<Database>> Open(const std::filesystem::path& folder,
                                                        const DatabaseOptions& options = {});
  ~Database() override;

  absl::StatusOr<std::optional<std::string>> Get(std::string_view key) const override;
  absl::Status Scan(const KeyRange& range, Visitor visit) const override;
  absl::Status NoteDamage(absl::Status status) const override;

  // How often it has been rebuilt since it was opened. What was read before may be gone.
  uint64_t rebuilds() const;
  // `forget` runs after each rebuild, before any call goes on, and must not use the database. Once
  // this returns, the earlier one no longer runs.
  void WatchRebuilds(std::function<void()> forget);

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
  // there is none. It reads every table first, so that it never passes damage on.
  static absl::Status CheckpointFolder(const std::filesystem::path& folder,
                                       const std::filesystem::path& destination);
  // Reads every table. DATA_LOSS if a checksum fails.
  absl::Status Verify() const;

  // Sets the gauges codelore_rocksdb_* for all databases that the process has open.
  static void PublishMetrics();

  uint64_t DiskBytes() const;
  uint64_t MemoryBytes() const;

 private:
  friend class Engine;

  explicit Database(std::unique_ptr<Engine> engine);

  absl::Status WriteBatch(const Transaction& transaction, Durability durability);

  std::unique_ptr<Engine> engine_;
  // Among the databases that the process has open.
  bool is_listed_ = false;
  // Held for a whole purge.
  absl::Mutex purging_ ABSL_ACQUIRED_BEFORE(purge_key_mutex_);
  absl::Mutex purge_key_mutex_;
  uint64_t purges_asked_ ABSL_GUARDED_BY(purge_key_mutex_) = 0;
};

}  // namespace codelore::storage

#endif  // CODELORE_LIB_STORAGE_DATABASE_H_
