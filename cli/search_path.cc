#include "cli/search_path.h"

#include <unistd.h>

#include <cstdlib>
#include <system_error>

#include "absl/strings/str_split.h"

namespace codelore::cli {

bool IsProgram(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0;
}

std::optional<std::filesystem::path> FindOnPath(std::string_view name) {
  const char* folders = std::getenv("PATH");
  for (const std::string_view folder : absl::StrSplit(folders != nullptr ? folders : "", ':')) {
    std::filesystem::path file = std::filesystem::path(folder) / name;
    if (file.is_absolute() && IsProgram(file)) return file;
  }
  return std::nullopt;
}

}  // namespace codelore::cli
