// Decides by a file's content whether it is worth indexing, and gives the text to store.
#ifndef CODELORE_SERVICES_INGEST_SOURCES_SOURCE_TEXT_H_
#define CODELORE_SERVICES_INGEST_SOURCES_SOURCE_TEXT_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace codelore::ingest {

class Language;

// The text depends on `bytes` alone. A failure's message is the reason to skip the file: it is
// binary, minified or a private key. A key inside source code is redacted instead.
absl::StatusOr<std::string> SourceText(std::string bytes, std::string_view path,
                                       const Language* language);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_SOURCES_SOURCE_TEXT_H_
