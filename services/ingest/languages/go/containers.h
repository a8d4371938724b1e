// What comes out of slices, maps, channels and iterator functions, also through named types and
// type parameters.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_GO_CONTAINERS_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_GO_CONTAINERS_H_

#include "services/ingest/link/resolver.h"

namespace codelore::ingest::go {

// For a value of `type A B`, a value of B; null for any other.
ValuePtr DefinedAs(Resolver& resolver, ValuePtr value);

// The slice, map or channel type that the value is, or null.
ValuePtr AsContainer(Resolver& resolver, ValuePtr value);

ValuePtr ElementOf(Resolver& resolver, ValuePtr container);

// A tuple of what `for a, b := range value` sets.
ValuePtr RangeOver(Resolver& resolver, ValuePtr value, ExprRef site);

}  // namespace codelore::ingest::go

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_GO_CONTAINERS_H_
