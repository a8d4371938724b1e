// The tree of modules: which file a `mod` item means, and which module and crate a file is in.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_RUST_MODULES_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_RUST_MODULES_H_

#include <string_view>

#include "services/ingest/link/resolver.h"

namespace codelore::ingest::rust {

// Takes the specifiers of vocabulary.h. Of several modules that declare a file, the first is its
// parent.
ValuePtr ResolveSpecifier(Resolver& resolver, const File& from, std::string_view specifier);

// Unknown for a crate's root.
ValuePtr ParentOf(Resolver& resolver, ValuePtr module);

// A file in the place of a child of `module`, if a macro there may declare it.
Meaning FindUndeclaredModule(Resolver& resolver, ValuePtr module, std::string_view name);

// Whether `use source::*` brings in the name for the asking file.
bool GlobExposes(Resolver& resolver, ValuePtr source, const Lookup& lookup);

// A macro that the asking file sees without importing it.
Meaning FindMacroInScope(Resolver& resolver, const Lookup& lookup);
// A macro that #[macro_export] puts in the root of that crate, or of one that it re-exports whole.
Meaning FindMacroOfCrate(Resolver& resolver, ValuePtr crate, const Lookup& lookup);

}  // namespace codelore::ingest::rust

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_RUST_MODULES_H_
