#include <optional>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "services/graph/map/drawing.h"
#include "services/graph/map/maps.h"
#include "services/graph/search/nodes.h"

namespace codelore::graph {
namespace {

// Among so few symbols, a type that has this share of the lines has its members drawn beside it.
constexpr size_t kFewSymbols = 12;
constexpr double kLargeShare = 0.5;

// What is declared directly in `container`. A method whose type is in another file counts as part
// of its own file, and of that type.
std::vector<Node> PartsOf(const Snapshot& snapshot, Node container) {
  if (!IsFile(container)) return snapshot.Children(container);
  std::vector<Node> parts = container.file().nodes();
  std::erase_if(parts, [&](Node node) {
    const std::optional<Node> parent = snapshot.Parent(node);
    return node == container || (parent && !IsFile(*parent) && parent->path() == node.path());
  });
  return parts;
}

class SymbolMap {
 public:
  SymbolMap(const Snapshot& snapshot, Node container, const v1::MapFilter& filter)
      : snapshot_(snapshot), container_(container), filter_(filter) {
    std::vector<Node> parts = PartsOf(snapshot, container);
    const double least = ItemOf(container).lines() * kLargeShare;
    const auto large = absl::c_find_if(
        parts, [&](Node node) { return IsType(node) && ItemOf(node).lines() > least; });
    if (large != parts.end() && parts.size() < kFewSymbols) {
      for (const Node member : Members(*large)) parts.push_back(member);
    }
    for (const Node part : parts) {
      if (!inside_.insert(part).second || !Passes(filter, part)) continue;
      items_[part] = drawing_.Add(ItemOf(part));
      drawn_.push_back(part);
    }
    // What is deeper counts for the part around it.
    for (size_t i = 0; i < drawn_.size(); ++i) {
      const uint32_t item = items_.at(drawn_[i]);
      for (const Node member : Members(drawn_[i])) {
        if (!inside_.insert(member).second) continue;
        items_[member] = item;
        drawn_.push_back(member);
        drawing_.item(item).set_symbols(drawing_.item(item).symbols() + 1);
      }
    }
  }

  v1::GetMapResponse Draw(uint32_t limit) {
    for (const Node node : drawn_) {
      const uint32_t item = items_.at(node);
      for (const Edge& edge : snapshot_.Outgoing(node, kLinkKinds)) {
        if (!Passes(filter_, edge.kind, edge.certainty)) continue;
        if (const auto to = ItemFor(edge.to)) {
          drawing_.AddEdges(item, *to, edge.kind, edge.certainty, 1);
        }
      }
      for (const Edge& edge : snapshot_.Incoming(node, kLinkKinds)) {
        if (inside_.contains(edge.from) || !Passes(filter_, edge.kind, edge.certainty)) continue;
        if (const auto from = ItemFor(edge.from)) {
          drawing_.AddEdges(*from, item, edge.kind, edge.certainty, 1);
        }
      }
    }
    v1::GetMapResponse response = drawing_.DrawParts(limit);
    *response.mutable_focus() = ItemOf(container_);
    if (!IsFile(container_)) response.mutable_focus()->set_symbols(inside_.size());
    return response;
  }

 private:
  std::vector<Node> Members(Node node) const {
    std::vector<Node> members = snapshot_.Children(node);
    if (IsFile(container_)) {
      std::erase_if(members, [&](Node member) { return member.path() != container_.path(); });
    }
    return members;
  }

  // What lies outside is drawn as its file, unless that is the container's.
  std::optional<uint32_t> ItemFor(Node node) {
    if (const auto known = items_.find(node); known != items_.end()) return known->second;
    if (node.is_package() || node == container_ || inside_.contains(node)) return std::nullopt;
    if (node.path() != container_.path()) {
      node = node.file().node();
    } else if (IsFile(container_)) {
      return std::nullopt;
    }
    if (!Passes(filter_, node)) return std::nullopt;
    const auto [item, is_new] = items_.try_emplace(node);
    if (is_new) {
      item->second = drawing_.Add(ItemOf(node));
      drawing_.item(item->second).set_outside(true);
    }
    return item->second;
  }

  const Snapshot& snapshot_;
  const Node container_;
  const v1::MapFilter& filter_;
  Drawing drawing_;
  absl::flat_hash_set<Node> inside_;
  // Those of `inside_` that some item stands for.
  std::vector<Node> drawn_;
  absl::flat_hash_map<Node, uint32_t> items_;
};

}  // namespace

v1::GetMapResponse MapSymbols(const Snapshot& snapshot, Node container,
                              const v1::GetMapRequest& request) {
  return SymbolMap(snapshot, container, request.filter()).Draw(request.limit());
}

}  // namespace codelore::graph
