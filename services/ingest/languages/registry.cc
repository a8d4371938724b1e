#include "services/ingest/languages/registry.h"

#include <fnmatch.h>

#include <cstring>
#include <string>

#include "absl/strings/match.h"
#include "lib/files/paths.h"
#include "services/ingest/extract/language.h"

namespace codelore::ingest {

const Language* LanguageOfPath(std::string_view path) {
  const std::string file_name(FileNameOf(path));
  const Language* by_ending = nullptr;
  const Language* by_pattern = nullptr;
  size_t longest_pattern = 0;
  for (const Language* language : RegisteredLanguages()) {
    for (const std::string_view ending : language->extensions) {
      if (absl::EndsWith(file_name, ending)) by_ending = language;
    }
    for (const char* pattern : language->file_names) {
      if (std::strlen(pattern) > longest_pattern && fnmatch(pattern, file_name.c_str(), 0) == 0) {
        longest_pattern = std::strlen(pattern);
        by_pattern = language;
      }
    }
  }
  return by_pattern != nullptr ? by_pattern : by_ending;
}

const Language* LanguageNamed(std::string_view name) {
  for (const Language* language : RegisteredLanguages()) {
    if (language->name == name) return language;
  }
  return nullptr;
}

std::string_view NameOf(const Language& language) { return language.name; }

bool IsProgrammingLanguage(const Language& language) { return language.semantics != nullptr; }

}  // namespace codelore::ingest
