// Keeps private snapshots, and the refs to them, to their owners (lib/privacy/privacy.h).
#ifndef CODELORE_SERVICES_GRAPH_BACKEND_PRIVATE_REQUESTS_H_
#define CODELORE_SERVICES_GRAPH_BACKEND_PRIVATE_REQUESTS_H_

#include "absl/status/statusor.h"
#include "proto/v1/snapshot.pb.h"
#include "services/graph/store/store.h"

namespace codelore::graph {

// NOT_FOUND if the request names what is another's. INVALID_ARGUMENT if it would let something
// shared lead to something private.
absl::Status CheckPrivacy(const v1::PutSnapshotRequest& request);
absl::Status CheckPrivacy(const v1::MoveRefRequest& request);
absl::Status CheckPrivacy(const v1::ReadRefRequest& request);
absl::Status CheckPrivacy(const v1::DropRefsRequest& request);

absl::StatusOr<v1::ListRefsResponse> ListVisibleRefs(Repository& repository,
                                                     const v1::ListRefsRequest& request);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_BACKEND_PRIVATE_REQUESTS_H_
