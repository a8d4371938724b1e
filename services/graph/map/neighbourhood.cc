#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "lib/status/macros.h"
#include "services/graph/map/drawing.h"
#include "services/graph/map/maps.h"
#include "services/graph/search/lookup.h"
#include "services/graph/search/nodes.h"

namespace codelore::graph {
namespace {

constexpr int kMaxExpansions = 100;
constexpr int kNeighboursPerExpansion = 10;
constexpr size_t kMaxItems = 200;

class Neighbourhood {
 public:
  Neighbourhood(const Snapshot& snapshot, Node focus, const v1::MapFilter& filter)
      : snapshot_(snapshot), filter_(filter) {
    Add(focus, 0);
  }

  // Does nothing unless the node is drawn: a filter may have taken it away.
  void Expand(NodeId id, bool incoming) {
    const auto known = items_.find(id);
    if (known == items_.end()) return;
    const uint32_t item = known->second;
    const auto [side, is_new] = sides_.try_emplace({item, incoming});
    if (is_new) side->second = Neighbours(nodes_[item], incoming);
    const int step = drawing_.item(item).step() + (incoming ? -1 : 1);
    int added = 0;
    for (const Node neighbour : side->second) {
      if (added == kNeighboursPerExpansion || nodes_.size() == kMaxItems) break;
      if (items_.contains(neighbour.id())) continue;
      Add(neighbour, step);
      ++added;
    }
  }

  void Draw(v1::GetNeighbourhoodResponse& response) {
    for (const auto& [side, neighbours] : sides_) {
      const uint32_t more =
          absl::c_count_if(neighbours, [&](Node node) { return !items_.contains(node.id()); });
      v1::MapItem& item = drawing_.item(side.first);
      side.second ? item.set_more_incoming(more) : item.set_more_outgoing(more);
    }
    for (uint32_t from = 0; from < nodes_.size(); ++from) {
      for (const Edge& edge : snapshot_.Outgoing(nodes_[from], kLinkKinds)) {
        const auto to = items_.find(edge.to.id());
        if (to == items_.end() || !Passes(filter_, edge.kind, edge.certainty)) continue;
        drawing_.AddEdges(from, to->second, edge.kind, edge.certainty, 1);
      }
    }
    drawing_.DrawAll(response);
  }

 private:
  void Add(Node node, int step) {
    v1::MapItem item = ItemOf(node);
    item.set_step(step);
    if (IsType(node)) item.set_symbols(snapshot_.Children(node).size());
    items_[node.id()] = drawing_.Add(std::move(item));
    nodes_.push_back(node);
  }

  // The closest first.
  std::vector<Node> Neighbours(Node node, bool incoming) const {
    // Lower is closer: a test, only possible, and only referred to.
    absl::flat_hash_map<Node, std::tuple<bool, bool, bool>> distances;
    std::vector<Node> neighbours;
    for (const Edge& edge :
         incoming ? snapshot_.Incoming(node, kLinkKinds) : snapshot_.Outgoing(node, kLinkKinds)) {
      const Node other = incoming ? edge.from : edge.to;
      if (!Passes(filter_, edge.kind, edge.certainty) || !Passes(filter_, other)) continue;
      const std::tuple distance(RoleOf(other) == FileRole::kTest,
                                edge.certainty == v1::CERTAINTY_POSSIBLE,
                                edge.kind == v1::EDGE_KIND_REFERENCES);
      const auto [known, is_new] = distances.try_emplace(other, distance);
      if (is_new) neighbours.push_back(other);
      known->second = std::min(known->second, distance);
    }
    absl::c_stable_sort(neighbours,
                        [&](Node a, Node b) { return distances.at(a) < distances.at(b); });
    return neighbours;
  }

  const Snapshot& snapshot_;
  const v1::MapFilter& filter_;
  Drawing drawing_;
  // By item, and the other way round.
  std::vector<Node> nodes_;
  absl::flat_hash_map<NodeId, uint32_t> items_;
  // All neighbours of an item on a side that was expanded.
  absl::flat_hash_map<std::pair<uint32_t, bool>, std::vector<Node>> sides_;
};

}  // namespace

absl::StatusOr<v1::GetNeighbourhoodResponse> MapNeighbourhood(
    const Snapshot& snapshot, const v1::GetNeighbourhoodRequest& request) {
  if (request.expansions_size() > kMaxExpansions) {
    return absl::InvalidArgumentError(
        absl::StrCat("A neighbourhood takes at most ", kMaxExpansions, " expansions."));
  }
  std::vector<Node> matches;
  if (const std::optional<Node> node = snapshot.FindNode(request.node())) {
    matches.push_back(*node);
  } else if (request.node() == 0 || !request.symbol().empty()) {
    ASSIGN_OR_RETURN(matches, LookUp(snapshot, request.symbol()));
  } else {
    return absl::NotFoundError("This revision has no symbol with that id.");
  }
  v1::GetNeighbourhoodResponse response;
  *response.mutable_symbol() = DescribeLookup(snapshot, request.symbol(), matches);
  if (matches.size() != 1) return response;

  Neighbourhood neighbourhood(snapshot, matches[0], request.filter());
  neighbourhood.Expand(matches[0].id(), /*incoming=*/true);
  neighbourhood.Expand(matches[0].id(), /*incoming=*/false);
  for (const auto& expansion : request.expansions()) {
    neighbourhood.Expand(expansion.node(), expansion.incoming());
  }
  neighbourhood.Draw(response);
  return response;
}

}  // namespace codelore::graph
