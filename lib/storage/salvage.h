// Reads what can still be read of a damaged database.
#ifndef CODELORE_LIB_STORAGE_SALVAGE_H_
#define CODELORE_LIB_STORAGE_SALVAGE_H_

#include <filesystem>

#include "absl/status/status.h"
#include "lib/storage/database.h"

namespace codelore::storage {

// Writes to `copy` the newest readable value of each key in the tables and logs of `damaged`, which
// stays as it is and needs no manifest. Where a later value or a deletion is lost, an earlier value
// shows. It works in the new folder `scratch`, and removes it.
absl::Status Salvage(const std::filesystem::path& damaged, const std::filesystem::path& scratch,
                     Database& copy);

}  // namespace codelore::storage

#endif  // CODELORE_LIB_STORAGE_SALVAGE_H_
