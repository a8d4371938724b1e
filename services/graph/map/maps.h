// The maps of map.proto, which says what each holds.
#ifndef CODELORE_SERVICES_GRAPH_MAP_MAPS_H_
#define CODELORE_SERVICES_GRAPH_MAP_MAPS_H_

#include <span>

#include "absl/status/statusor.h"
#include "proto/v1/map.pb.h"
#include "services/graph/map/file_links.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

// `links` are the snapshot's. NOT_FOUND if it has no file under request.path.
absl::StatusOr<v1::GetMapResponse> MapFolder(const Snapshot& snapshot,
                                             std::span<const FileLink> links,
                                             const v1::GetMapRequest& request);

// `container` is a file or a symbol. The request's `path` and `node` are not read.
v1::GetMapResponse MapSymbols(const Snapshot& snapshot, Node container,
                              const v1::GetMapRequest& request);

absl::StatusOr<v1::GetNeighbourhoodResponse> MapNeighbourhood(
    const Snapshot& snapshot, const v1::GetNeighbourhoodRequest& request);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_MAP_MAPS_H_
