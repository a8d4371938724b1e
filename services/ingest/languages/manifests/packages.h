// What the readers of manifests and lock files share. The manifests that steer a language's own
// module rules, such as package.json and go.mod, are in that language's folder.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_MANIFESTS_PACKAGES_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_MANIFESTS_PACKAGES_H_

#include <cstdint>
#include <string_view>

#include "services/ingest/extract/facts_builder.h"

namespace codelore::ingest::manifests {

// Both put the name in the ecosystem's normal form. Declare also publishes the names that code is
// likely to import the package by. A Maven package's name is "group:artifact".
void Declare(FactsBuilder& builder, std::string_view ecosystem, std::string_view name,
             std::string_view version, uint32_t line);
void Lock(FactsBuilder& builder, std::string_view ecosystem, std::string_view name,
          std::string_view version);

// A Python requirement such as `requests[socks]>=2; python_version > "3"`.
void DeclareRequirement(FactsBuilder& builder, std::string_view requirement, uint32_t line);

}  // namespace codelore::ingest::manifests

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_MANIFESTS_PACKAGES_H_
