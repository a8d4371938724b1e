// Finds the file that an #include names, without a build's include paths, and all that a file
// includes through others.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_CPP_INCLUDES_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_CPP_INCLUDES_H_

#include <cstdint>
#include <string_view>

#include "services/ingest/link/resolver.h"

namespace codelore::ingest::cpp {

// The key under which ResolveInclude finds a file.
uint64_t IncludeKeyOf(std::string_view path);

// A quoted name is first tried beside `from`. Then it is any file whose path ends so: the one whose
// include root is nearest to `from`, or unknown if two are as near. `include` is in the form of
// Preprocessed::includes.
ValuePtr ResolveInclude(Resolver& resolver, const File& from, std::string_view include);

// The modules of `file` and of all that it includes, directly or not.
ValueSpan TranslationUnit(Resolver& resolver, const File& file);

// ResolveModule's answer to the specifiers under which TranslationUnit has the resolver keep its
// lists. Null for any other.
ValuePtr ResolveIncludeList(Resolver& resolver, const File& file, std::string_view list);

// Whether `other` is in the translation unit of `file`.
bool Includes(Resolver& resolver, const File& file, const File& other);

// Whether the file is for a foreign platform. Only then do includes for those platforms count.
bool IsForeignFile(Resolver& resolver, const File& file);

// Whether the file is made to be included, by its ending.
bool IsHeader(const File& file);

}  // namespace codelore::ingest::cpp

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_CPP_INCLUDES_H_
