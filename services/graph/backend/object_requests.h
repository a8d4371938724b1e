// The RPCs of SnapshotService that carry objects and files, without gRPC.
#ifndef CODELORE_SERVICES_GRAPH_BACKEND_OBJECT_REQUESTS_H_
#define CODELORE_SERVICES_GRAPH_BACKEND_OBJECT_REQUESTS_H_

#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "proto/v1/snapshot.pb.h"
#include "services/graph/store/store.h"

namespace codelore::graph {

absl::StatusOr<v1::PutObjectsResponse> PutObjects(Repository& repository,
                                                  const v1::PutObjectsRequest& request);

// Holds what it finds, so that the caller may build a snapshot on it.
absl::StatusOr<v1::GetObjectsResponse> GetObjects(Repository& repository,
                                                  const v1::GetObjectsRequest& request);

// Sends the files by path, in batches.
absl::Status ListFiles(Repository& repository, std::string_view snapshot,
                       absl::FunctionRef<absl::Status(const v1::ListFilesResponse&)> send);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_BACKEND_OBJECT_REQUESTS_H_
