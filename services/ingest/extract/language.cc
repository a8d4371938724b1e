#include "services/ingest/extract/language.h"

#include <algorithm>
#include <utility>

namespace codelore::ingest {
namespace {

std::vector<const Language*>& Languages() {
  static auto& languages = *new std::vector<const Language*>;
  return languages;
}

}  // namespace

LanguageRegistration::LanguageRegistration(Language language) : language_(std::move(language)) {
  Languages().push_back(&language_);
  std::ranges::sort(Languages(), {}, &Language::name);
}

std::span<const Language* const> RegisteredLanguages() { return Languages(); }

}  // namespace codelore::ingest
