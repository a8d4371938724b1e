#include "lib/files/folder_size.h"

#include <system_error>

namespace codelore {

uint64_t FolderBytes(const std::filesystem::path& folder) {
  uint64_t total = 0;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator file(folder, error), end;
       !error && file != end; file.increment(error)) {
    std::error_code no_file;
    if (const uint64_t size = file->file_size(no_file); !no_file) total += size;
  }
  return total;
}

}  // namespace codelore
