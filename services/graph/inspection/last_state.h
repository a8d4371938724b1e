// Reads a ref straight from the store's database, with no service running.
#ifndef CODELORE_SERVICES_GRAPH_INSPECTION_LAST_STATE_H_
#define CODELORE_SERVICES_GRAPH_INSPECTION_LAST_STATE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "lib/storage/reader.h"

namespace codelore::graph {

struct LastState {
  // Such as "main@1a2b3c4+edits".
  std::string revision;
  // In microseconds since 1970.
  int64_t since = 0;
};

// The newest state of the ref in any repository. Nothing if none has it.
absl::StatusOr<std::optional<LastState>> FindLastState(const storage::Reader& store,
                                                       std::string_view ref);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_INSPECTION_LAST_STATE_H_
