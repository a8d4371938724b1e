// Finds Python modules from the layout alone, since the real module path is known only at run time.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_PYTHON_MODULES_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_PYTHON_MODULES_H_

#include <cstdint>
#include <string_view>

#include "services/ingest/link/resolver.h"

namespace codelore::ingest::python {

// The key that a module's file is published under.
uint64_t ModuleKeyOf(std::string_view path);

// `specifier` is dotted, and relative if it starts with dots.
ValuePtr ResolveImport(Resolver& resolver, const File& from, std::string_view specifier);

// These give null if there is no such module. A folder without __init__.py is a namespace whose
// text is its path.
ValuePtr ModuleAt(Resolver& resolver, std::string_view path);
ValuePtr Submodule(Resolver& resolver, ValuePtr package, std::string_view name);

}  // namespace codelore::ingest::python

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_PYTHON_MODULES_H_
