// The preludes of all languages (extract/language.h), extracted once for the process.
#ifndef CODELORE_SERVICES_INGEST_LINK_PRELUDE_H_
#define CODELORE_SERVICES_INGEST_LINK_PRELUDE_H_

#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "services/ingest/link/file_table.h"

namespace codelore::ingest {

struct Prelude {
  // Thread-safe.
  static const Prelude& Get();

  // All are loaded.
  FileTable files;
  // The hash of each name that a language's library types have as a member.
  absl::flat_hash_set<std::pair<const Semantics*, uint64_t>> member_names;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_LINK_PRELUDE_H_
