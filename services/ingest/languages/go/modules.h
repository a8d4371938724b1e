// From an import path to a package, by go.mod, go.work and vendor folders. A package of the project
// is a kNamespace whose text is its folder.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_GO_MODULES_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_GO_MODULES_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "services/ingest/link/resolver.h"

namespace codelore::ingest::go {

inline bool IsTestPath(std::string_view path) { return path.ends_with("_test.go"); }

// The root namespace of the files in `folder` whose package clause has that name.
uint64_t PackageRoot(std::string_view folder, std::string_view name);

// The key under which the files that a folder's importers get are found.
uint64_t FolderKey(std::string_view folder);

// The name that a package at this path has by convention: yaml for "gopkg.in/yaml.v3".
std::string_view UsualPackageName(std::string_view path);

// Whether the path is one of the standard library, whose first part is no host name.
bool IsStandardPath(std::string_view path);

// A dependency is named by its module, and a standard package by its path.
ValuePtr ResolveImport(Resolver& resolver, const File& from, std::string_view path);

// The files of a package of the project, without its tests.
std::vector<const File*> FilesOf(Resolver& resolver, ValuePtr package);

}  // namespace codelore::ingest::go

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_GO_MODULES_H_
