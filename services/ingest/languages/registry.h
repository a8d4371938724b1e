// The languages that Codelore parses. Manifests and other files that steer the linker, such as
// tsconfig.json, count as languages too. The results live as long as the process.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_REGISTRY_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_REGISTRY_H_

#include <string_view>

namespace codelore::ingest {

struct Language;

// Judges by the file's name. Null for a file that is only text.
const Language* LanguageOfPath(std::string_view path);

// Null if no language has that name.
const Language* LanguageNamed(std::string_view name);

// The name in answers and settings, such as "python". It is unique.
std::string_view NameOf(const Language& language);

// False for manifests and configs, which the `languages` setting does not turn off.
bool IsProgrammingLanguage(const Language& language);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_REGISTRY_H_
