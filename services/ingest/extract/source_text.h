// Cuts signatures and documentation out of source text, for extractors.
#ifndef CODELORE_SERVICES_INGEST_EXTRACT_SOURCE_TEXT_H_
#define CODELORE_SERVICES_INGEST_EXTRACT_SOURCE_TEXT_H_

#include <string>
#include <string_view>

#include "services/ingest/extract/syntax.h"

namespace codelore::ingest {

// The text of `whole` up to `body`, or its first line if there is no body, without a last ":",
// "=", "{" or ";".
std::string SignatureOf(Node whole, Node body);

// The comments that end on the line above `declaration`, without their markers. A comment that
// follows code on its line is not one of them. `file` is the whole text.
std::string CommentBefore(Node declaration, std::string_view file);

// Strips blank lines at both ends, trailing spaces, and the indentation that all lines after the
// first share.
std::string Dedent(std::string_view text);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_EXTRACT_SOURCE_TEXT_H_
