// Reads go.mod and go.work, which share one syntax.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_GO_MODULE_FILE_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_GO_MODULE_FILE_H_

#include <string_view>

#include "absl/status/status.h"
#include "services/ingest/extract/facts_builder.h"

namespace codelore::ingest::go {

// Properties: the module's path; each required module; each folder of a workspace; and, under this
// prefix and a module's path, the folder that replaces the module.
inline constexpr std::string_view kModulePath = "module";
inline constexpr std::string_view kRequires = "require";
inline constexpr std::string_view kUses = "use";
inline constexpr std::string_view kReplacementOf = "replace ";

absl::Status ExtractModuleFile(FactsBuilder& builder);

}  // namespace codelore::ingest::go

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_GO_MODULE_FILE_H_
