// What a journal must know of the knowledge service's data.
#ifndef CODELORE_SERVICES_KNOWLEDGE_STORE_SCHEMA_H_
#define CODELORE_SERVICES_KNOWLEDGE_STORE_SCHEMA_H_

#include "lib/storage/volumes.h"

namespace codelore::knowledge {

storage::Schema KnowledgeSchema();

}  // namespace codelore::knowledge

#endif  // CODELORE_SERVICES_KNOWLEDGE_STORE_SCHEMA_H_
