// The packages that a repository holds itself: its own, and those of its workspaces.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_PACKAGES_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_PACKAGES_H_

#include <string_view>

#include "services/ingest/languages/typescript/file_finder.h"

namespace codelore::ingest::typescript {

// "@a/b" for "@a/b/c", and "a" for "a/b".
std::string_view PackageNameOf(std::string_view specifier);

// The package.json that the name means in file `from`; null if it comes from a registry. A package
// that merely has the name, such as a test's sample, does not count.
const File* FindPackage(Project& project, const File& from, std::string_view name);

// `subpath` is ".", starts with "./", or starts with "#" for the package's own "imports". Null if
// the package has no such file or hides it.
const File* FindSubpath(const FileFinder& finder, const File& manifest, std::string_view subpath,
                        bool is_required);

}  // namespace codelore::ingest::typescript

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_PACKAGES_H_
