// Evaluates the operations that vocabulary.h lists.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_RUST_OPERATIONS_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_RUST_OPERATIONS_H_

#include "services/ingest/link/resolver.h"

namespace codelore::ingest::rust {

Meaning Operate(Resolver& resolver, ExprRef expr);

}  // namespace codelore::ingest::rust

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_RUST_OPERATIONS_H_
