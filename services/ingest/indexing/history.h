// A clone's past as a series of snapshots: making them, and listing them.
#ifndef CODELORE_SERVICES_INGEST_INDEXING_HISTORY_H_
#define CODELORE_SERVICES_INGEST_INDEXING_HISTORY_H_

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "proto/v1/ingest.pb.h"
#include "services/ingest/indexing/clone_view.h"

namespace codelore::ingest {

// Indexes the last commits along first parents, newest first, and reports after each. It fills
// the branch's timeline for the time before Codelore first saw it, and changes nothing it saw.
// What it has reported is kept if it fails or is cancelled.
absl::Status BackfillHistory(CloneView& clone, const v1::BackfillRequest& request,
                             Progress& progress,
                             absl::FunctionRef<absl::Status(const v1::BackfillResponse&)> report);

// The indexed commits along first parents that led to `last`, and then `last` itself. Outside git,
// the states that the folder was seen in. The response does not name the repository.
absl::StatusOr<v1::ListHistoryResponse> ListStates(CloneView& clone, const v1::RefState& last);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_INDEXING_HISTORY_H_
