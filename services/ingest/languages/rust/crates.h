// From a crate's name to its root file, by the Cargo.toml files of the repository.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_RUST_CRATES_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_RUST_CRATES_H_

#include <string_view>

#include "services/ingest/link/resolver.h"

namespace codelore::ingest::rust {

// A module; a library's crate, named by its package; or unknown if `from` has no such crate.
ValuePtr FindCrate(Resolver& resolver, const File& from, std::string_view name);

// Whether the value is a library's crate, as opposed to something in one. The modules of the
// standard library count as their crate.
inline bool IsLibraryCrate(ValuePtr value) {
  return value->Is(ValueKind::kExternal) && value->is_exact;
}

bool IsStandardCrate(std::string_view name);

}  // namespace codelore::ingest::rust

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_RUST_CRATES_H_
