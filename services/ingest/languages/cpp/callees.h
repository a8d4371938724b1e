// What is called where a name alone does not say: a plain name that may be a macro's, a
// constructor, an overloaded operator. Each function takes the kSpecial of its own name.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_CPP_CALLEES_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_CPP_CALLEES_H_

#include "services/ingest/link/resolver.h"

namespace codelore::ingest::cpp {

Meaning FindCallee(Resolver& resolver, ExprRef expr);
Meaning FindConstructors(Resolver& resolver, ExprRef expr);
// Also takes a kOperatorResult. False if the operator is built in or a library's.
Meaning FindOperatorFunction(Resolver& resolver, ExprRef expr);

}  // namespace codelore::ingest::cpp

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_CPP_CALLEES_H_
