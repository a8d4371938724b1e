// Reads the files that module rules depend on into properties. Values are kept as written, so
// paths are relative to the file's folder.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_MANIFESTS_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_MANIFESTS_H_

#include <string_view>

#include "absl/status/status.h"
#include "services/ingest/extract/facts_builder.h"

namespace codelore::ingest::typescript {

inline constexpr std::string_view kEcosystem = "npm";

// Before a package's name, makes the key that its package.json is published under.
inline constexpr std::string_view kPackageKey = "npm package ";

// Properties of package.json, besides "name" and the entry points such as "main". The maps
// "exports" and "imports" are flattened, once for `import` and once for `require`: the key goes on
// with a subpath, and repeats for each target in the order to try them. "" hides the subpath.
inline constexpr std::string_view kImportMap = "import ";
inline constexpr std::string_view kRequireMap = "require ";
inline constexpr std::string_view kHasExports = "exports";
// Goes on with a package's name; the value is its version range.
inline constexpr std::string_view kDependency = "dependency ";
// A pattern for the folders of a workspace. pnpm-workspace.yaml and lerna.json have it too.
inline constexpr std::string_view kWorkspace = "workspace";

// Properties of tsconfig.json, besides "extends", "baseUrl", "outDir", "rootDir", "rootDirs",
// "include" and "references". It goes on with a pattern, and repeats for each target.
inline constexpr std::string_view kPaths = "paths ";

absl::Status ExtractPackageJson(FactsBuilder& builder);
absl::Status ExtractTsconfig(FactsBuilder& builder);
absl::Status ExtractLernaJson(FactsBuilder& builder);
absl::Status ExtractPnpmWorkspace(FactsBuilder& builder);

}  // namespace codelore::ingest::typescript

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_MANIFESTS_H_
