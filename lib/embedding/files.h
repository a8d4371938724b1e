// Reads the files of models.
#ifndef CODELORE_LIB_EMBEDDING_FILES_H_
#define CODELORE_LIB_EMBEDDING_FILES_H_

#include <cstdint>
#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

namespace codelore::embedding {

// An ONNX file cannot be larger.
inline constexpr uint64_t kLargestWeights = 2'000'000'000;
inline constexpr uint64_t kLargestJson = 64'000'000;

// NOT_FOUND if it is not there, and FAILED_PRECONDITION unless it is a regular file within `limit`.
absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path, uint64_t limit);

// Changes whenever the file does. It is 0 if there is none.
uint64_t StampOf(const std::filesystem::path& path);

}  // namespace codelore::embedding

#endif  // CODELORE_LIB_EMBEDDING_FILES_H_
