#include "services/knowledge/store/schema.h"

#include "services/knowledge/store/apply.h"
#include "services/knowledge/store/tables.h"

namespace codelore::knowledge {

storage::Schema KnowledgeSchema() {
  return {.format_version = 1,
          .apply = ApplyRecord,
          .record = &pb::Record::default_instance(),
          .repository_of = RepositoryOfKey};
}

}  // namespace codelore::knowledge
