// Opens a folder with RocksDB, but only after a look that changes nothing has found it sound.
#ifndef CODELORE_LIB_STORAGE_CHECKED_OPEN_H_
#define CODELORE_LIB_STORAGE_CHECKED_OPEN_H_

#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"
#include "lib/storage/database.h"
#include "lib/storage/sync_mark.h"
#include "rocksdb/db.h"

namespace codelore::storage {

struct Opened {
  std::unique_ptr<rocksdb::DB> db;
  std::shared_ptr<SyncMark> mark = std::make_shared<SyncMark>();
};

// Whether the folder has, or shows that it once had, a database.
bool HoldsDatabase(const std::filesystem::path& folder);

// Fails like Database::Open, but mends nothing, and a DATA_LOSS gives only the cause.
absl::StatusOr<Opened> OpenChecked(const std::filesystem::path& folder,
                                   const DatabaseOptions& options);

}  // namespace codelore::storage

#endif  // CODELORE_LIB_STORAGE_CHECKED_OPEN_H_
