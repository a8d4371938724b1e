// Reads Cargo.toml.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_RUST_MANIFEST_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_RUST_MANIFEST_H_

#include <string_view>

#include "absl/status/status.h"
#include "services/ingest/extract/facts_builder.h"

namespace codelore::ingest::rust {

// Properties: the name and file of the package's library, and whether it is a workspace's root.
inline constexpr std::string_view kLibraryName = "library name";
inline constexpr std::string_view kLibraryPath = "library path";
inline constexpr std::string_view kIsWorkspace = "is workspace";

// Prefixes of a crate's name as code spells it: the package that it comes from, and that package's
// folder. What a workspace sets for its members has kForMembers before the prefix.
inline constexpr std::string_view kPackageOf = "package of ";
inline constexpr std::string_view kFolderOf = "folder of ";
inline constexpr std::string_view kForMembers = "for members, ";
// The package of a dependency that says `workspace = true`.
inline constexpr std::string_view kInherited = "*";
// The prefix of a package's name, for the folder that [patch] replaces it with.
inline constexpr std::string_view kPatchOf = "patch of ";

absl::Status ExtractManifest(FactsBuilder& builder);

}  // namespace codelore::ingest::rust

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_RUST_MANIFEST_H_
