// Valid TypeScript that the grammar rejects, rewritten in place so that it parses:
//
//   interface A<in out T> {}      the variance is blanked out
//   export type * from "m"        `type` is blanked out
//   <a href="?b&c" />             an ampersand in an attribute is blanked out
//   { (a): B                      a generic call signature that starts a line gets the semicolon
//     <T>(c): D }                 that the one before it left out
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_RESPELL_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_RESPELL_H_

#include <optional>
#include <string>
#include <string_view>

namespace codelore::ingest::typescript {

// A copy of equal length; nothing if the text needs no change. Takes linear time.
std::optional<std::string> Respell(std::string_view text);

}  // namespace codelore::ingest::typescript

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_RESPELL_H_
