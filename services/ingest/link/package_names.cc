#include "services/ingest/link/package_names.h"

#include <set>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "services/ingest/extract/facts_builder.h"
#include "services/ingest/link/project.h"

namespace codelore::ingest {
namespace {

std::string ImportKey(std::string_view ecosystem, std::string_view imported) {
  return absl::StrCat(ecosystem, " import ", absl::AsciiStrToLower(imported));
}

}  // namespace

void PublishImportName(FactsBuilder& builder, std::string_view ecosystem, std::string_view imported,
                       std::string_view package) {
  const std::string key = ImportKey(ecosystem, imported);
  builder.Publish(key);
  builder.AddProperty(key, package);
}

std::string_view DeclaredPackageName(Project& project, std::string_view ecosystem,
                                     std::string_view imported) {
  for (size_t end = imported.size(); end != imported.npos && end > 0;
       end = imported.rfind('.', end - 1)) {
    const std::string key = ImportKey(ecosystem, imported.substr(0, end));
    std::set<std::string_view> claimants;
    for (const ScopeRef manifest : project.Providers(Hash64(key))) {
      for (const std::string_view name : project.Properties(*manifest.file, key))
        claimants.insert(name);
    }
    if (!claimants.empty()) return claimants.size() == 1 ? *claimants.begin() : imported;
  }
  return imported;
}

}  // namespace codelore::ingest
