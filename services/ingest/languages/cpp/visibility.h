// Which declarations a file sees. All files add to the same namespaces, but a name counts only
// where the file's includes reach it. A prototype, an extern variable or a forward declaration that
// they reach leads on to its definition, wherever that is; of several, to the one for the
// file's platform.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_CPP_VISIBILITY_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_CPP_VISIBILITY_H_

#include <string_view>
#include <vector>

#include "services/ingest/link/resolver.h"

namespace codelore::ingest::cpp {

// For Semantics::FilterProviders.
void KeepReachable(Resolver& resolver, const Lookup& lookup, std::vector<ScopeRef>& providers);

// For Semantics::Merge: drops what the asking file cannot mean, and joins functions as overloads.
void MergeDeclarations(Resolver& resolver, const Lookup& lookup, Candidates& candidates);

// A name that a using-directive at the top of an included file brings in. The resolver keeps their
// namespaces, as the meaning of kUsedNamespaces, which ResolveModule answers by FindUsedNamespaces.
inline constexpr std::string_view kUsedNamespaces = "(used namespaces)";
Meaning FindThroughIncludedDirectives(Resolver& resolver, const Lookup& lookup);
ValuePtr FindUsedNamespaces(Resolver& resolver, const File& file);

// A name that one header, which the includes do not reach, declares in that namespace. A build may
// force it in, so a call of it is possible; and a header may rely on its includer for a type.
Meaning FindUnreached(Resolver& resolver, uint64_t space, const Lookup& lookup);

}  // namespace codelore::ingest::cpp

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_CPP_VISIBILITY_H_
