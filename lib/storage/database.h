// An ordered key-value store in one folder, on RocksDB. Thread-safe.
#ifndef CODELORE_LIB_STORAGE_DATABASE_H_
#define CODELORE_LIB_STORAGE_DATABASE_H_

#include <cstdint>
#include <filesystem>
#include <memory>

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
};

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

  uint64_t DiskBytes() const;
  uint64_t MemoryBytes() const;

 private:
  Database(std::filesystem::path folder, std::unique_ptr<rocksdb::DB> db);

  const std::filesystem::path folder_;
  const std::unique_ptr<rocksdb::DB> db_;
};

}  // namespace codelore::storage

#endif  // CODELORE_LIB_STORAGE_DATABASE_H_
