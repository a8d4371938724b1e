// Converts between a FileGraph and the bytes of its stored.FileRecord.
#ifndef CODELORE_SERVICES_GRAPH_STORE_FILE_RECORD_H_
#define CODELORE_SERVICES_GRAPH_STORE_FILE_RECORD_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "proto/v1/code.pb.h"

namespace codelore::graph {

// Equal graphs give equal bytes. Works in place to save a copy, and leaves `file` as it was.
std::string EncodeFileRecord(v1::FileGraph& file);

absl::StatusOr<v1::FileGraph> DecodeFileRecord(std::string_view bytes);

// Only the fields that ListFiles sends, which is much quicker.
absl::StatusOr<v1::FileGraph> DecodeFileOutline(std::string_view bytes);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_FILE_RECORD_H_
