// The file FORMAT, which says how the rest of a database's folder is to be read. It lies outside
// the database because opening that rewrites it.
#ifndef CODELORE_LIB_STORAGE_FORMAT_STAMP_H_
#define CODELORE_LIB_STORAGE_FORMAT_STAMP_H_

#include <filesystem>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace codelore::storage {

// NOT_FOUND if there is no stamp, and DATA_LOSS if it is garbled.
absl::StatusOr<int> ReadFormat(const std::filesystem::path& folder);

// Creates and stamps `folder` if it has no stamp. FAILED_PRECONDITION if it has another one.
absl::Status CheckOrStampFormat(const std::filesystem::path& folder, int version);

}  // namespace codelore::storage

#endif  // CODELORE_LIB_STORAGE_FORMAT_STAMP_H_
