// Finds the project's interfaces that a type satisfies: those whose methods it has, with the same
// parameters and results. Methods with pointer receivers count. The methods of an embedded
// interface from a library are not known, and are taken to be there.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_GO_INTERFACES_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_GO_INTERFACES_H_

#include "services/ingest/link/resolver.h"

namespace codelore::ingest::go {

// An interface satisfies none, and none is satisfied for having no methods.
Values SatisfiedInterfaces(Resolver& resolver, ValuePtr instance);

}  // namespace codelore::ingest::go

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_GO_INTERFACES_H_
