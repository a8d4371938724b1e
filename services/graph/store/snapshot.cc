#include "services/graph/store/snapshot.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/log/log.h"
#include "absl/strings/str_cat.h"
#include "lib/hash/hash.h"
#include "services/graph/store/layer_rows.h"
#include "services/graph/store/possible_calls.h"

namespace codelore::graph {
namespace {

// A package is there as long as a visible file mentions it.
bool IsVisible(const Layer& layer, uint32_t node) {
  const Segment& segment = *layer.segment;
  if (node < segment.first_package) return layer.ShowsNode(node);
  return std::ranges::any_of(segment.mentions_by_package.Candidates(node),
                             [&](uint32_t row) { return layer.Shows(segment.mentions[row].file); });
}

std::optional<Node> VisibleNode(const Layer& layer, Slot slot) {
  const uint32_t node = slot == kNoRow ? kNoRow : layer.segment->node_of_slot[slot];
  if (node == kNoRow || !IsVisible(layer, node)) return std::nullopt;
  return Node(layer.segment.get(), node);
}

std::vector<Node> SortedSet(std::vector<Node> nodes) {
  std::ranges::sort(nodes, InSourceOrder);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return nodes;
}

// Of several edges from one site to one target, the most certain stays.
std::vector<Edge> SortedSet(std::vector<Edge> edges) {
  const auto site_and_target = [](const Edge& edge) {
    return std::tuple(edge.line, edge.column, edge.kind, edge.to.id());
  };
  std::ranges::sort(edges, [&](const Edge& left, const Edge& right) {
    if (left.from != right.from) return InSourceOrder(left.from, right.from);
    return std::tuple(site_and_target(left), left.certainty, left.origin) <
           std::tuple(site_and_target(right), right.certainty, right.origin);
  });
  const auto same = [&](const Edge& left, const Edge& right) {
    return left.from == right.from && site_and_target(left) == site_and_target(right);
  };
  edges.erase(std::unique(edges.begin(), edges.end(), same), edges.end());
  return edges;
}

std::vector<UnresolvedSite> Sorted(std::vector<UnresolvedSite> sites) {
  std::ranges::sort(sites, [](const UnresolvedSite& left, const UnresolvedSite& right) {
    if (left.from != right.from) return InSourceOrder(left.from, right.from);
    return std::tie(left.line, left.column, left.name) <
           std::tie(right.line, right.column, right.name);
  });
  return sites;
}

Edge LinkedEdge(Node from, Node to, const LinkRow& link) {
  return {.from = from,
          .to = to,
          .kind = static_cast<v1::EdgeKind>(link.kind),
          .certainty = static_cast<v1::Certainty>(link.certainty),
          .line = link.line,
          .column = link.column,
          .origin = Edge::Origin::kLinked};
}

Edge ContainsEdge(Node parent, Node child) {
  return {.from = parent,
          .to = child,
          .kind = v1::EDGE_KIND_CONTAINS,
          .certainty = v1::CERTAINTY_RESOLVED,
          .line = child.start_line(),
          .column = 0,
          .origin = Edge::Origin::kLinked};
}

UnresolvedSite SiteOf(Node from, const UnresolvedRow& call, PossibleCalls& possible) {
  const std::string_view name = from.segment().String(call.name);
  return {from, name, call.line, call.column,
          call.may_guess != 0 && !possible.Guesses(from, name).empty()};
}

}  // namespace

Snapshot::Snapshot(std::vector<Layer> layers, TextReader read_text)
    : layers_(std::move(layers)), read_text_(std::move(read_text)) {}

const std::vector<File>& Snapshot::Files() const {
  const absl::MutexLock lock(mutex_);
  if (files_) return *files_;
  std::vector<File>& files = files_.emplace();
  // Newest first, so that the large base is merged only once.
  for (auto layer = layers_.rbegin(); layer != layers_.rend(); ++layer) {
    const size_t merged = files.size();
    for (const uint32_t file : layer->segment->files_by_path) {
      if (layer->Shows(file)) files.emplace_back(layer->segment.get(), file);
    }
    std::ranges::inplace_merge(files, files.begin() + merged, {}, &File::path);
  }
  return files;
}

std::optional<File> Snapshot::FindFile(std::string_view path) const {
  for (const Layer& layer : layers_) {
    const uint32_t file = layer.segment->FindFile(path);
    if (file != kNoRow && layer.Shows(file)) return File(layer.segment.get(), file);
  }
  return std::nullopt;
}

absl::StatusOr<Snapshot::Text> Snapshot::ReadText(File file) const {
  if (file.skipped() || file.blob_id().empty()) {
    return absl::NotFoundError(
        absl::StrCat("the index has no text of ", file.path(), ": ",
                     file.skipped() ? file.skip_reason() : "it comes from an imported graph"));
  }
  return read_text_(file.blob_id());
}

std::optional<Node> Snapshot::FindNode(NodeId id) const {
  for (const Layer& layer : layers_) {
    if (const auto node = VisibleNode(layer, layer.segment->FindSlot(id))) return node;
  }
  return std::nullopt;
}

std::vector<Node> Snapshot::NodesNamed(std::string_view name) const {
  std::vector<Node> nodes;
  const uint64_t hash = Hash64(name);
  for (const Layer& layer : layers_) {
    for (const uint32_t row : layer.segment->nodes_by_name.Candidates(hash)) {
      const Node node(layer.segment.get(), row);
      if (node.name() == name && IsVisible(layer, row)) nodes.push_back(node);
    }
  }
  return SortedSet(std::move(nodes));
}

std::vector<Node> Snapshot::Children(Node node) const {
  std::vector<Node> children;
  ForEachRow(layers_, &Segment::nodes_by_parent, node.id(), [&](const Layer& layer, uint32_t row) {
    if (layer.ShowsNode(row)) children.emplace_back(layer.segment.get(), row);
  });
  return SortedSet(std::move(children));
}

std::vector<Node> Snapshot::Packages() const {
  std::vector<Node> packages;
  for (const Layer& layer : layers_) {
    const Segment& segment = *layer.segment;
    for (uint32_t row = segment.first_package; row < segment.nodes.size(); ++row) {
      if (IsVisible(layer, row)) packages.emplace_back(&segment, row);
    }
  }
  return SortedSet(std::move(packages));
}

PackageInfo Snapshot::DescribePackage(Node package) const {
  std::vector<std::pair<std::string_view, PackageInfo>> mentions;
  for (const Layer& layer : layers_) {
    const Segment& segment = *layer.segment;
    const std::optional<Node> node = VisibleNode(layer, segment.FindSlot(package.id()));
    if (!node || !node->is_package()) continue;
    for (const uint32_t row : segment.mentions_by_package.Candidates(node->index())) {
      const MentionRow& mention = segment.mentions[row];
      if (!layer.Shows(mention.file)) continue;
      mentions.emplace_back(
          File(&segment, mention.file).path(),
          PackageInfo{segment.String(mention.ecosystem), segment.String(mention.declared_version),
                      segment.String(mention.locked_version)});
    }
  }
  // The project's own manifest lies above those of its examples and fixtures.
  std::ranges::stable_sort(mentions, {}, [](const auto& mention) {
    return std::pair(std::ranges::count(mention.first, '/'), mention.first);
  });
  PackageInfo info;
  for (const auto& [path, mention] : mentions) {
    if (info.ecosystem.empty()) info.ecosystem = mention.ecosystem;
    if (info.declared_version.empty()) info.declared_version = mention.declared_version;
    if (info.locked_version.empty()) info.locked_version = mention.locked_version;
  }
  return info;
}

std::vector<Edge> Snapshot::Outgoing(Node node, EdgeKinds kinds) const {
  std::vector<Edge> edges;
  const Layer& layer = LayerOf(node);
  for (const LinkRow& link : node.segment().LinksFrom(node.index())) {
    if (!kinds.Has(link.kind)) continue;
    if (const auto to = Resolve(layer, link.to)) edges.push_back(LinkedEdge(node, *to, link));
  }
  if (kinds.Has(v1::EDGE_KIND_CALLS)) PossibleCalls(*this).AddFrom(node, edges);
  if (kinds.Has(v1::EDGE_KIND_CONTAINS)) {
    for (const Node child : Children(node)) edges.push_back(ContainsEdge(node, child));
  }
  return SortedSet(std::move(edges));
}

std::vector<Edge> Snapshot::Incoming(Node node, EdgeKinds kinds) const {
  std::vector<Edge> edges;
  ForEachLinkTo(layers_, node.id(), [&](Node from, const LinkRow& link) {
    if (kinds.Has(link.kind)) edges.push_back(LinkedEdge(from, node, link));
  });
  if (kinds.Has(v1::EDGE_KIND_CALLS)) PossibleCalls(*this).AddTo(node, edges);
  if (kinds.Has(v1::EDGE_KIND_CONTAINS)) {
    if (const auto parent = Parent(node)) edges.push_back(ContainsEdge(*parent, node));
  }
  return SortedSet(std::move(edges));
}

size_t Snapshot::CountLinksTo(Node node, EdgeKinds kinds) const {
  size_t count = 0;
  for (const Layer& layer : layers_) {
    const Segment& segment = *layer.segment;
    const Slot slot = &segment == &node.segment() ? node.row().slot : segment.FindSlot(node.id());
    if (slot == kNoRow) continue;
    for (const uint32_t row : segment.links_by_target.Candidates(slot)) {
      count +=
          kinds.Has(segment.links[row].kind) && layer.ShowsNode(segment.links[row].from) ? 1 : 0;
    }
  }
  return count;
}

std::vector<Node> Snapshot::Overriders(Node method) const {
  std::vector<Node> methods;
  ForEachOverride(layers_, &Segment::overrides_by_base, method.id(),
                  [&](const Layer& layer, const OverrideRow& row) {
                    if (const auto node = Resolve(layer, row.method)) methods.push_back(*node);
                  });
  return SortedSet(std::move(methods));
}

std::vector<Node> Snapshot::Overridden(Node method) const {
  std::vector<Node> methods;
  ForEachOverride(layers_, &Segment::overrides_by_method, method.id(),
                  [&](const Layer& layer, const OverrideRow& row) {
                    if (const auto node = Resolve(layer, row.base)) methods.push_back(*node);
                  });
  return SortedSet(std::move(methods));
}

std::vector<UnresolvedSite> Snapshot::UnresolvedFrom(Node node) const {
  std::vector<UnresolvedSite> sites;
  PossibleCalls possible(*this);
  for (const UnresolvedRow& call : node.segment().UnresolvedFrom(node.index())) {
    sites.push_back(SiteOf(node, call, possible));
  }
  return Sorted(std::move(sites));
}

std::vector<UnresolvedSite> Snapshot::UnresolvedNamed(std::string_view name) const {
  std::vector<UnresolvedSite> sites;
  PossibleCalls possible(*this);
  ForEachUnresolved(layers_, name, [&](Node from, const UnresolvedRow& call) {
    sites.push_back(SiteOf(from, call, possible));
  });
  return Sorted(std::move(sites));
}

std::optional<Node> Snapshot::Resolve(const Layer& layer, Slot slot) const {
  if (const auto node = VisibleNode(layer, slot)) return node;
  return FindNode(layer.segment->ids[slot]);
}

const Layer& Snapshot::LayerOf(Node node) const {
  for (const Layer& layer : layers_) {
    if (layer.segment.get() == &node.segment()) return layer;
  }
  LOG(FATAL) << node.qualified_name() << " is a node of another snapshot";
}

const std::vector<NodeId>& Snapshot::Supertypes(NodeId type) const {
  const absl::MutexLock lock(mutex_);
  const auto [entry, added] = supertypes_.try_emplace(type);
  std::vector<NodeId>& types = entry->second;
  if (!added) return types;
  types = {type};
  absl::flat_hash_set<NodeId> seen = {type};
  for (size_t next = 0; next < types.size(); ++next) {
    const std::optional<Node> node = FindNode(types[next]);
    if (!node) continue;
    for (const LinkRow& link : node->segment().LinksFrom(node->index())) {
      if (link.kind != v1::EDGE_KIND_EXTENDS && link.kind != v1::EDGE_KIND_IMPLEMENTS) continue;
      const NodeId supertype = node->segment().ids[link.to];
      if (seen.insert(supertype).second) types.push_back(supertype);
    }
  }
  std::ranges::sort(types);
  return types;
}

}  // namespace codelore::graph
