// Replays the history of claims from another database.
//
// System time never goes back, so each step happens anew at the time of its record, and keeps its
// first time only as `origin_time`. A mark for each history says how far it has been replayed. The
// mark outlives an erasure, so importing again neither repeats a step nor undoes what was done
// here.
#ifndef CODELORE_SERVICES_KNOWLEDGE_STORE_IMPORT_H_
#define CODELORE_SERVICES_KNOWLEDGE_STORE_IMPORT_H_

#include "absl/status/statusor.h"
#include "services/knowledge/store/tables.h"

namespace codelore::knowledge {

class Editor;

// False if the step has been replayed, or its claim was erased or came here in another way.
absl::StatusOr<bool> IsDue(const Tables& tables, const pb::Step& step);

absl::Status ApplyImport(Editor& editor, const pb::Record::Import& record);

}  // namespace codelore::knowledge

#endif  // CODELORE_SERVICES_KNOWLEDGE_STORE_IMPORT_H_
