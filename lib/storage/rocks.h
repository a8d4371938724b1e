// How this library sets RocksDB up, and reads its errors.
#ifndef CODELORE_LIB_STORAGE_ROCKS_H_
#define CODELORE_LIB_STORAGE_ROCKS_H_

#include <filesystem>

#include "absl/status/status.h"
#include "rocksdb/options.h"

namespace codelore::storage {

// `env` may be null.
rocksdb::Options MakeOptions(rocksdb::Env* env);

// A DATA_LOSS gives only the cause, since what follows from it depends on the database.
absl::Status Convert(const rocksdb::Status& status, const std::filesystem::path& folder);

}  // namespace codelore::storage

#endif  // CODELORE_LIB_STORAGE_ROCKS_H_
