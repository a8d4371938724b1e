// How a language plugs in. Its folder defines one Language for each grammar or file format, and
// registers it:
//
//   const LanguageRegistration kPython({.name = "python", .extensions = {".py"}, ...});
#ifndef CODELORE_SERVICES_INGEST_EXTRACT_LANGUAGE_H_
#define CODELORE_SERVICES_INGEST_EXTRACT_LANGUAGE_H_

#include <span>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace codelore::ingest {

class FactsBuilder;
class Semantics;

// Declarations of library types that carry project types through, such as lists and promises,
// written in the language itself. The linker reads them like any file; a call into one is external.
struct PreludeFile {
  // Unique among all languages, such as "python/builtins".
  std::string_view path;
  std::string_view text;
};

struct Language {
  std::string_view name;
  // Endings with their dot, and patterns for whole file names with * as a wildcard. A pattern wins
  // over an ending, and a longer pattern over a shorter one.
  std::vector<std::string_view> extensions;
  std::vector<const char*> file_names;
  // Fails only if the file must be skipped. Anything less is FactsBuilder::Warn.
  absl::Status (*extract)(FactsBuilder& builder) = nullptr;
  // Null for a manifest or config, which has properties and dependencies but no code.
  const Semantics& (*semantics)() = nullptr;
  std::vector<PreludeFile> prelude;
};

// For use at namespace scope only: languages are registered before main starts.
class LanguageRegistration {
 public:
  explicit LanguageRegistration(Language language);

 private:
  Language language_;
};

// Sorted by name.
std::span<const Language* const> RegisteredLanguages();

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_EXTRACT_LANGUAGE_H_
