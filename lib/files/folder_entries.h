// Lists a folder for callers to whom a missing one is empty.
#ifndef CODELORE_LIB_FILES_FOLDER_ENTRIES_H_
#define CODELORE_LIB_FILES_FOLDER_ENTRIES_H_

#include <filesystem>
#include <system_error>
#include <vector>

namespace codelore {

// In no order, and only as far as the folder can be read.
inline std::vector<std::filesystem::directory_entry> EntriesOf(
    const std::filesystem::path& folder) {
  std::vector<std::filesystem::directory_entry> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    entries.push_back(*entry);
  }
  return entries;
}

}  // namespace codelore

#endif  // CODELORE_LIB_FILES_FOLDER_ENTRIES_H_
