// Pairs a call's arguments with a function's parameters, by position and name alone.
#ifndef CODELORE_SERVICES_INGEST_LINK_ARGUMENTS_H_
#define CODELORE_SERVICES_INGEST_LINK_ARGUMENTS_H_

#include <cstddef>

#include "services/ingest/link/semantics.h"
#include "services/ingest/link/value.h"

namespace codelore::ingest {

// These give a kParameter expression in the function's environment, or expression 0.
// Positions past a variadic parameter belong to it.
ExprRef ParameterAt(ValuePtr function, size_t position);
ExprRef ParameterFor(ValuePtr function, ExprRef call, size_t argument);

bool IsVariadic(ValuePtr function);

// Whether each argument has a parameter, and each required parameter may have an argument.
bool AcceptsArguments(ValuePtr function, ExprRef call);

// Whether the argument is a lambda or object literal, whose own types depend on the call.
bool TakesContext(ExprRef argument);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_LINK_ARGUMENTS_H_
