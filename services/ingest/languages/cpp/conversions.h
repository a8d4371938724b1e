// Ranks implicit conversions, so that the linker picks overloads as C++ does. From best to worst:
//
//   kExact       the same type
//   kSubtype     any type for a template parameter, which loses only to the same type
//   kPromotes    a promotion; a class, or a pointer to it, for its base
//   kConverts    any other standard conversion
//   kCannotTell  a constructor or conversion operator; or a type that is not known
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_CPP_CONVERSIONS_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_CPP_CONVERSIONS_H_

#include <optional>

#include "services/ingest/link/resolver.h"

namespace codelore::ingest::cpp {

// For Semantics::FitOf.
std::optional<Fit> RankConversion(Resolver& resolver, ValuePtr argument, ValuePtr parameter);

bool IsArithmetic(ValuePtr value);

// What the pointer points to; null if the value is no pointer.
ValuePtr Pointee(ValuePtr value);

// Whether the value is of a class or enumeration that the project declares.
bool IsProjectObject(ValuePtr value);

}  // namespace codelore::ingest::cpp

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_CPP_CONVERSIONS_H_
