// Packages and namespaces: what a dotted name means, and which files an import leads to.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_JAVA_NOMINAL_NAMESPACES_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_JAVA_NOMINAL_NAMESPACES_H_

#include <string_view>
#include <vector>

#include "services/ingest/link/resolver.h"

namespace codelore::ingest::nominal {

// The namespace or type that the name means from the root. "" is the root itself.
ValuePtr Qualified(Resolver& resolver, ExprRef site, std::string_view dotted_name);

// What importing the name means, if that is in the project; else null.
ValuePtr ImportedFromProject(Resolver& resolver, const File& from, std::string_view dotted_name);

// The files of a namespace that declare a name which the linked file uses.
std::vector<const File*> UsedFiles(Resolver& resolver, ValuePtr space);

// Where several modules declare one type, keeps those whose folders are nearest to the asking file.
void KeepNearestTypes(Resolver& resolver, const Lookup& lookup, std::vector<ScopeRef>& providers);

// The package of a name such as "java.util.Map.Entry": the parts before the first capital letter.
std::string_view JvmPackageOf(std::string_view dotted_name);

// By the source sets of Maven and Gradle, or else by the names of the folders and the file.
bool IsJvmTestFile(std::string_view path);

}  // namespace codelore::ingest::nominal

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_JAVA_NOMINAL_NAMESPACES_H_
