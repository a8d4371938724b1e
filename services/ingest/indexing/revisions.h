// Finds the snapshot that a request names by `rev`, `at` and `known_at`.
//
//   rev                    a mark, or else any git revision
//   at                     the commit that the branch stood at; outside git, the files as they were
//   known_at               the working tree as Codelore then knew it, edits included
//   at and known_at        the branch at `at`, going only by what was recorded by `known_at`
//   rev and a time         the same for the branch that `rev` names. Any other `rev` fixes the
//   code.
#ifndef CODELORE_SERVICES_INGEST_INDEXING_REVISIONS_H_
#define CODELORE_SERVICES_INGEST_INDEXING_REVISIONS_H_

#include "absl/status/statusor.h"
#include "proto/v1/ingest.pb.h"
#include "services/ingest/indexing/checkout.h"

namespace codelore::ingest {

// With none of the three it gives the working tree. The snapshot is stored and pinned. A moment
// that is unknown or has expired is an error, never another moment's snapshot.
absl::StatusOr<Resolution> ResolveRevision(Checkout& checkout, const v1::ResolveRequest& request,
                                           Waiter& waiter);

// INVALID_ARGUMENT for a `rev` or `known_at` that no clone could answer.
absl::Status CheckRevision(const v1::ResolveRequest& request);

// For a checked request that names something other than the present state or its dependencies.
absl::StatusOr<v1::RefState> FindRevision(CloneView& clone, const v1::ResolveRequest& request);

// Only the repository's settings, and the problems in them.
Resolution ResolutionWithoutSnapshot(const Checkout& checkout);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_INDEXING_REVISIONS_H_
