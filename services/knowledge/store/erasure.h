// Deletes claims with their history, and all that was derived from them. The bytes leave the disk
// once the database has been compacted, which PurgeKey asks for.
#ifndef CODELORE_SERVICES_KNOWLEDGE_STORE_ERASURE_H_
#define CODELORE_SERVICES_KNOWLEDGE_STORE_ERASURE_H_

#include <string_view>

#include "absl/status/status.h"
#include "services/knowledge/store/editor.h"

namespace codelore::knowledge {

// Both give NOT_FOUND if there is nothing to erase.
absl::Status EraseItem(Editor& editor, std::string_view id);
absl::Status EraseSource(Editor& editor, std::string_view source);
// All of the repository, even if that is nothing.
absl::Status EraseAll(Editor& editor);

}  // namespace codelore::knowledge

#endif  // CODELORE_SERVICES_KNOWLEDGE_STORE_ERASURE_H_
