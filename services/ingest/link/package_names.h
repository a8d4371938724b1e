// Code often imports a package under another name than its manifest uses: `yaml` is PyYAML, and
// `org.slf4j` is org.slf4j:slf4j-api. A manifest says which import names its packages may have, and
// the linker then gives the import and the declaration one node.
#ifndef CODELORE_SERVICES_INGEST_LINK_PACKAGE_NAMES_H_
#define CODELORE_SERVICES_INGEST_LINK_PACKAGE_NAMES_H_

#include <string_view>

namespace codelore::ingest {

class FactsBuilder;
class Project;

// Case is ignored. `imported` also covers the dotted names below it.
void PublishImportName(FactsBuilder& builder, std::string_view ecosystem, std::string_view imported,
                       std::string_view package);

// The one declared package that claims the longest part of `imported`; or else `imported` itself.
std::string_view DeclaredPackageName(Project& project, std::string_view ecosystem,
                                     std::string_view imported);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_LINK_PACKAGE_NAMES_H_
