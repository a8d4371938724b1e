// Whole files and folders, with failures that name the path.
#ifndef CODELORE_LIB_CLUSTER_FILES_H_
#define CODELORE_LIB_CLUSTER_FILES_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace codelore::cluster {

absl::StatusOr<std::string> ReadWhole(const std::filesystem::path& file);
absl::Status WriteSynced(const std::filesystem::path& file, std::string_view bytes);

// Sorted.
absl::StatusOr<std::vector<std::string>> NamesIn(const std::filesystem::path& folder);
// OK if it does not exist.
absl::Status RemoveFolder(const std::filesystem::path& folder);
absl::Status MakeEmptyFolder(const std::filesystem::path& folder);
// Puts `draft` in the place of `folder`. A crash leaves the old one, the new one or none.
absl::Status ReplaceFolder(const std::filesystem::path& folder, const std::filesystem::path& draft);

}  // namespace codelore::cluster

#endif  // CODELORE_LIB_CLUSTER_FILES_H_
