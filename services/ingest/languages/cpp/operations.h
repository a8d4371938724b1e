// Evaluates the operations of vocabulary.h.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_CPP_OPERATIONS_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_CPP_OPERATIONS_H_

#include "services/ingest/link/resolver.h"

namespace codelore::ingest::cpp {

// For Semantics::Special.
Meaning Operate(Resolver& resolver, ExprRef expr);

}  // namespace codelore::ingest::cpp

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_CPP_OPERATIONS_H_
