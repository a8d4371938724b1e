// Finds the members that a value has without its type declaring them: through Deref, through the
// project's traits on library types and on every type, and inside libraries.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_RUST_MEMBERS_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_RUST_MEMBERS_H_

#include "services/ingest/link/resolver.h"

namespace codelore::ingest::rust {

// `object` is no module of the project.
Meaning FindIndirectMember(Resolver& resolver, ValuePtr object, const Lookup& lookup);

// What calling a library's function gives, if the prelude does not declare it.
ValuePtr ResultOfExternal(Resolver& resolver, ValuePtr function);

}  // namespace codelore::ingest::rust

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_RUST_MEMBERS_H_
