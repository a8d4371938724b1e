#include "services/graph/cypher/adapter/snapshot_index.h"

#include <algorithm>
#include <bit>

namespace codelore::graph {

SnapshotIndex::SnapshotIndex(const Snapshot& snapshot) : snapshot_(snapshot) {
  size_t most_nodes = 0;
  for (const Layer& layer : snapshot.layers()) {
    first_numbers_.emplace_back(layer.segment.get(), layer.segment->files.size());
    most_nodes += layer.segment->nodes.size();
  }
  nodes_.reserve(most_nodes);
  labels_.reserve(most_nodes);
  for (const File file : snapshot.Files()) {
    for (auto& [segment, numbers] : first_numbers_) {
      if (segment == &file.segment()) numbers[file.index()] = size();
    }
    for (uint32_t row = file.row().first_node; row < file.row().end_node; ++row) {
      Add(Node(&file.segment(), row));
    }
  }
  for (const Node package : snapshot.Packages()) {
    package_numbers_[package.id()] = size();
    Add(package);
  }
  Grow(most_nodes * (sizeof(Node) + sizeof(uint8_t) + sizeof(cypher::NodeId)));
}

SnapshotIndex::~SnapshotIndex() {
  for (const auto& directions : adjacencies_) {
    for (const Adjacency& adjacency : directions) {
      for (const EdgeList* list : adjacency.lists) {
        if (list != &no_edges_) delete list;
      }
    }
  }
}

void SnapshotIndex::Add(Node node) {
  const cypher::LabelId label = std::clamp<int>(node.kind() - 1, 0, kCodeLabels - 1);
  by_label_[label].push_back(size());
  labels_.push_back(label);
  nodes_.push_back(node);
}

void SnapshotIndex::Grow(size_t bytes) const {
  if (is_too_large_ || Charge(bytes)) return;
  is_too_large_ = true;
  Drop();
}

cypher::NodeId SnapshotIndex::NumberOf(Node node) const {
  if (node.is_package()) return package_numbers_.at(node.id());
  auto layer = first_numbers_.begin();
  while (layer->first != &node.segment()) ++layer;
  const File file = node.file();
  return layer->second[file.index()] + node.index() - file.row().first_node;
}

SnapshotIndex::EdgeList SnapshotIndex::ReadEdges(cypher::NodeId number, cypher::Direction direction,
                                                 cypher::TypeId type) const {
  const bool is_outgoing = direction == cypher::Direction::kOutgoing;
  const EdgeKinds kinds = {static_cast<v1::EdgeKind>(type + 1)};
  const std::vector<Edge> edges = is_outgoing ? snapshot_.Outgoing(nodes_[number], kinds)
                                              : snapshot_.Incoming(nodes_[number], kinds);
  EdgeList list;
  list.reserve(edges.size());
  for (const Edge& edge : edges) {
    const Site site = {edge.line, edge.column, edge.certainty == v1::CERTAINTY_POSSIBLE};
    list.push_back({is_outgoing ? number : NumberOf(edge.from),
                    is_outgoing ? NumberOf(edge.to) : number, type, std::bit_cast<uint64_t>(site)});
  }
  return list;
}

std::span<const cypher::Edge> SnapshotIndex::Edges(cypher::NodeId number,
                                                   cypher::Direction direction,
                                                   cypher::TypeId type) const {
  Adjacency& adjacency = adjacencies_[type][static_cast<size_t>(direction)];
  absl::call_once(adjacency.made, [&] {
    adjacency.lists = decltype(adjacency.lists)(size());
    Grow(size() * sizeof(adjacency.lists[0]));
  });
  std::atomic<const EdgeList*>& entry = adjacency.lists[number];
  const EdgeList* known = entry.load(std::memory_order_acquire);
  if (known != nullptr) return *known;
  // Of two threads that read the same edges at once, the first keeps its list.
  EdgeList edges = ReadEdges(number, direction, type);
  if (edges.empty()) {
    entry.store(&no_edges_, std::memory_order_release);
    return {};
  }
  auto read = std::make_unique<const EdgeList>(std::move(edges));
  if (!entry.compare_exchange_strong(known, read.get())) return *known;
  Grow(sizeof(EdgeList) + read->size() * sizeof(cypher::Edge));
  return *read.release();
}

std::shared_ptr<const SnapshotIndex> SnapshotIndexCache::For(
    const std::shared_ptr<const Snapshot>& snapshot) {
  std::shared_ptr<const SnapshotIndex> index =
      memory::Derived::Of<SnapshotIndex>(snapshot, *snapshot);
  if (index->is_too_large()) index->Drop();
  const absl::MutexLock lock(mutex_);
  std::erase_if(indexes_, [&](const auto& kept) { return kept.expired() || kept.lock() == index; });
  if (indexes_.size() == kCapacity) {
    if (const auto oldest = indexes_[0].lock()) oldest->Drop();
    indexes_.erase(indexes_.begin());
  }
  indexes_.push_back(index);
  return index;
}

}  // namespace codelore::graph
