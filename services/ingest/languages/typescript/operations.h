// Evaluates the language's own kinds of expression, which vocabulary.h lists.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_OPERATIONS_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_OPERATIONS_H_

#include "services/ingest/link/resolver.h"

namespace codelore::ingest::typescript {

// `expr` is a kSpecial.
Meaning EvaluateOperation(Resolver& resolver, ExprRef expr);

}  // namespace codelore::ingest::typescript

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_OPERATIONS_H_
