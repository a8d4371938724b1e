// How much a folder holds.
#ifndef CODELORE_LIB_FILES_FOLDER_SIZE_H_
#define CODELORE_LIB_FILES_FOLDER_SIZE_H_

#include <cstdint>
#include <filesystem>

namespace codelore {

// The sum of the sizes of its files, at any depth. What is missing or vanishes meanwhile counts as
// empty.
uint64_t FolderBytes(const std::filesystem::path& folder);

}  // namespace codelore

#endif  // CODELORE_LIB_FILES_FOLDER_SIZE_H_
