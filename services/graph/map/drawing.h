// What all maps share: the filter, the items, and the sums of the edges between them.
#ifndef CODELORE_SERVICES_GRAPH_MAP_DRAWING_H_
#define CODELORE_SERVICES_GRAPH_MAP_DRAWING_H_

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "proto/v1/map.pb.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

// The kinds of edges that can be links.
inline constexpr EdgeKinds kLinkKinds = {v1::EDGE_KIND_CALLS,      v1::EDGE_KIND_REFERENCES,
                                         v1::EDGE_KIND_IMPORTS,    v1::EDGE_KIND_EXTENDS,
                                         v1::EDGE_KIND_IMPLEMENTS, v1::EDGE_KIND_DEPENDS_ON};

bool Passes(const v1::MapFilter& filter, Node node);
bool Passes(const v1::MapFilter& filter, v1::EdgeKind kind, v1::Certainty certainty);

// `symbols` is set only for a file.
v1::MapItem ItemOf(Node node);

// Items, which are named by their indexes, and the edges between them.
class Drawing {
 public:
  uint32_t Add(v1::MapItem item);
  v1::MapItem& item(uint32_t index) { return items_[index]; }

  // Edges within one item are passed over.
  void AddEdges(uint32_t from, uint32_t to, v1::EdgeKind kind, v1::Certainty certainty,
                uint32_t count);

  // Draws the `limit` parts that matter most and what they are linked to outside, and lists the
  // other parts.
  v1::GetMapResponse DrawParts(uint32_t limit) const;
  // Draws every item, in the order in which they were added.
  void DrawAll(v1::GetNeighbourhoodResponse& response) const;

 private:
  struct Sum {
    // A proven edge says more about a design than one that may never be taken.
    uint64_t Weight() const { return uint64_t{4} * resolved + possible; }

    uint32_t resolved = 0;
    uint32_t possible = 0;
    std::array<uint32_t, v1::EdgeKind_ARRAYSIZE> by_kind{};
  };

  std::vector<uint32_t> PartsByImportance() const;
  std::vector<uint32_t> OutsideOf(std::span<const uint32_t> parts) const;
  template <typename Response>
  void Draw(std::span<const uint32_t> chosen, Response& response) const;

  std::vector<v1::MapItem> items_;
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, Sum> sums_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_MAP_DRAWING_H_
