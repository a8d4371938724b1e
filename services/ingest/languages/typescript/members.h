// The members that a value has besides those that its type declares or inherits.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_MEMBERS_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_MEMBERS_H_

#include "services/ingest/link/resolver.h"

namespace codelore::ingest::typescript {

// For Semantics::MissingMember: CommonJS exports, properties of functions, merged namespaces,
// spread objects and index signatures. An alternative of a union that lacks what another has gives
// null, since code that compiles has ruled it out.
Meaning FindUndeclaredMember(Resolver& resolver, ValuePtr object, const Lookup& lookup);

// What `module.exports =` or `export =` assigns in the file; false if there is none.
Meaning WholeExport(Resolver& resolver, const File& file, ExprRef site);

// Whether it is a string, number or boolean.
bool IsPrimitive(ValuePtr value);

}  // namespace codelore::ingest::typescript

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_MEMBERS_H_
