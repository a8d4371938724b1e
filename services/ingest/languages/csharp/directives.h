// Conditional compilation, without knowing which symbols are defined.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_CSHARP_DIRECTIVES_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_CSHARP_DIRECTIVES_H_

#include <optional>
#include <string>
#include <string_view>

namespace codelore::ingest::csharp {

// A copy of equal length in which #if, #elif, #else and #endif lines are blank. A later branch is
// kept only if it and the one before it are whole declarations or statements, so that they parse
// one after the other. Nothing if the text has no #if.
std::optional<std::string> WithoutConditionals(std::string_view text);

}  // namespace codelore::ingest::csharp

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_CSHARP_DIRECTIVES_H_
