// Extraction: a pure function from a language and a text to one file's facts. Everything here is
// thread-safe and does no I/O.
#ifndef CODELORE_SERVICES_INGEST_EXTRACT_EXTRACT_H_
#define CODELORE_SERVICES_INGEST_EXTRACT_EXTRACT_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace codelore::ingest {

struct FileFacts;
struct Language;

// Changes whenever the same files could give another graph. It is part of each snapshot's id and
// of the key under which facts are cached.
inline constexpr uint32_t kIndexerVersion = 1;

// `text` must be valid UTF-8. Broken syntax gives the facts that can be had. Fails, with a reason
// fit to show users, only for a text that is nested too deeply or that the parser cannot finish.
absl::StatusOr<std::shared_ptr<const FileFacts>> Extract(const Language& language,
                                                         std::string_view text);

// Facts as bytes, for the cache. Decoding checks its input, and fails with DATA_LOSS.
std::string EncodeFacts(const FileFacts& facts);
absl::StatusOr<std::shared_ptr<const FileFacts>> DecodeFacts(std::string_view bytes);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_EXTRACT_EXTRACT_H_
