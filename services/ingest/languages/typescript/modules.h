// What an import's specifier means, as Node.js, bundlers and the TypeScript compiler agree on it.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_MODULES_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_MODULES_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "services/ingest/link/resolver.h"

namespace codelore::ingest::typescript {

// A module; an external package, where those of Node.js are called "node:fs" and so on; or unknown.
// A computed specifier gives a namespace whose text is the start of the paths that it may mean.
ValuePtr ResolveImport(Resolver& resolver, const File& from, std::string_view specifier);

// The keys by which a computed import finds a file, and the files that such an import may load.
std::vector<uint64_t> FolderKeysOf(std::string_view path);
std::vector<const File*> FilesStartingWith(Project& project, std::string_view start);

}  // namespace codelore::ingest::typescript

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_MODULES_H_
