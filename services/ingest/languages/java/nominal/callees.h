// Finds what a call means where that depends on its arguments: a method that does not take them
// gives way to an inherited one or to an extension.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_JAVA_NOMINAL_CALLEES_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_JAVA_NOMINAL_CALLEES_H_

#include <optional>
#include <span>

#include "services/ingest/link/resolver.h"

namespace codelore::ingest::nominal {

// Narrows `named` to what the call's arguments choose. False if nothing in it takes them.
Meaning Applicable(Resolver& resolver, const Meaning& named, ExprRef call);

// What a call means when none of the functions that `name` finds seems to take its arguments.
Meaning Misfit(Resolver& resolver, ExprRef name, const Meaning& found, ExprRef call);

// What one scope offers under a name: first itself, then all its wildcards together.
absl::InlinedVector<Meaning, 2> Offers(Resolver& resolver, ScopeRef scope, const Lookup& lookup);

// The extensions among `offered` that suit the receiver, and the call if there is one, best. Where
// the receiver may or may not be of their type, an unknown candidate comes with them. False if
// there are none.
Meaning ChooseExtension(Resolver& resolver, const Meaning& offered, ValuePtr receiver,
                        std::optional<ExprRef> call);

}  // namespace codelore::ingest::nominal

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_JAVA_NOMINAL_CALLEES_H_
