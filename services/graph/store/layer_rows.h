// Look-ups of rows across all layers of a snapshot, for the code that implements it.
#ifndef CODELORE_SERVICES_GRAPH_STORE_LAYER_ROWS_H_
#define CODELORE_SERVICES_GRAPH_STORE_LAYER_ROWS_H_

#include <span>
#include <string_view>

#include "lib/hash/hash.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

// Calls `visit(layer, row)` for the rows, hidden or not, that an index by slot has under `id`.
template <typename Visit>
void ForEachRow(std::span<const Layer> layers, Buckets Segment::* index, NodeId id, Visit visit) {
  for (const Layer& layer : layers) {
    const Slot slot = layer.segment->FindSlot(id);
    if (slot == kNoRow) continue;
    for (const uint32_t row : ((*layer.segment).*index).Candidates(slot)) visit(layer, row);
  }
}

// Calls `visit(from, link)` for each visible link to `target`.
template <typename Visit>
void ForEachLinkTo(std::span<const Layer> layers, NodeId target, Visit visit) {
  ForEachRow(layers, &Segment::links_by_target, target, [&](const Layer& layer, uint32_t row) {
    const LinkRow& link = layer.segment->links[row];
    if (layer.ShowsNode(link.from)) visit(Node(layer.segment.get(), link.from), link);
  });
}

// Calls `visit(layer, row)` for each visible override that `index` has under `method`.
template <typename Visit>
void ForEachOverride(std::span<const Layer> layers, Buckets Segment::* index, NodeId method,
                     Visit visit) {
  ForEachRow(layers, index, method, [&](const Layer& layer, uint32_t number) {
    const OverrideRow& row = layer.segment->overrides[number];
    if (layer.Shows(row.file) && row.method != row.base) visit(layer, row);
  });
}

// Calls `visit(from, call)` for each visible unresolved call of `name`.
template <typename Visit>
void ForEachUnresolved(std::span<const Layer> layers, std::string_view name, Visit visit) {
  const uint64_t hash = Hash64(name);
  for (const Layer& layer : layers) {
    const Segment& segment = *layer.segment;
    for (const uint32_t row : segment.unresolved_by_name.Candidates(hash)) {
      const UnresolvedRow& call = segment.unresolved[row];
      if (segment.String(call.name) == name && layer.ShowsNode(call.from)) {
        visit(Node(&segment, call.from), call);
      }
    }
  }
}

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_LAYER_ROWS_H_
