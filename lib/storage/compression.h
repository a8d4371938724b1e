// Zstandard compression, optionally as a difference from similar data. Thread-safe.
#ifndef CODELORE_LIB_STORAGE_COMPRESSION_H_
#define CODELORE_LIB_STORAGE_COMPRESSION_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace codelore::storage {

// What `data` shares with `base` takes almost no space. RESOURCE_EXHAUSTED past 2 GiB.
absl::StatusOr<std::string> Compress(std::string_view data, std::string_view base = {});

// Needs the same `base`. DATA_LOSS if `frame` is damaged.
absl::StatusOr<std::string> Decompress(std::string_view frame, std::string_view base = {});

}  // namespace codelore::storage

#endif  // CODELORE_LIB_STORAGE_COMPRESSION_H_
