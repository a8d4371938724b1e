// Which arguments suit which parameters, in languages whose types are related only by declaration.
// A prelude lists every base of its types that matters, and a library's type never has a base in
// the project.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_JAVA_NOMINAL_CONVERSIONS_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_JAVA_NOMINAL_CONVERSIONS_H_

#include <optional>

#include "services/ingest/link/resolver.h"

namespace codelore::ingest::nominal {

// For Semantics::FitOf.
std::optional<Fit> Convert(Resolver& resolver, ValuePtr argument, ValuePtr parameter);

// The type of a sum or product of two values: a string, the wider number, or unknown.
ValuePtr Arithmetic(Resolver& resolver, ValuePtr left, ValuePtr right, ExprRef site);

// Whether it is the class that all others extend.
bool IsRootClass(ValuePtr value);

// Whether the object may have members that neither the project nor a prelude declares.
bool HasUnseenMembers(Resolver& resolver, ValuePtr object);

// Whether a library that is given this value could hand back a value of the project's own types.
bool MayCarryProjectType(ValuePtr value);

}  // namespace codelore::ingest::nominal

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_JAVA_NOMINAL_CONVERSIONS_H_
