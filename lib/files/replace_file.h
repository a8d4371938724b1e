// Writes a small file so that a crash leaves the old one or the new one, whole.
#ifndef CODELORE_LIB_FILES_REPLACE_FILE_H_
#define CODELORE_LIB_FILES_REPLACE_FILE_H_

#include <filesystem>
#include <string_view>

#include "absl/status/status.h"

namespace codelore {

// The new file is on the disk when it returns. Two threads must not replace one file at once.
absl::Status ReplaceFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace codelore

#endif  // CODELORE_LIB_FILES_REPLACE_FILE_H_
