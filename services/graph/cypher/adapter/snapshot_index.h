// Numbers the nodes of a snapshot for the engine, and remembers the edges that queries have read.
// It copies no property.
//
// Numbers follow source order. So they do not depend on how the snapshot is layered, and the nodes
// under one path are one range.
#ifndef CODELORE_SERVICES_GRAPH_CYPHER_ADAPTER_SNAPSHOT_INDEX_H_
#define CODELORE_SERVICES_GRAPH_CYPHER_ADAPTER_SNAPSHOT_INDEX_H_

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "absl/base/call_once.h"
#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "lib/memory/derived.h"
#include "services/graph/cypher/adapter/schema.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

// Thread-safe. It may outlive its snapshot, but not be used then.
class SnapshotIndex : public memory::Derived {
 public:
  // Takes time in proportion to the nodes.
  explicit SnapshotIndex(const Snapshot& snapshot);
  ~SnapshotIndex() override;

  const Snapshot& snapshot() const { return snapshot_; }
  cypher::NodeId size() const { return nodes_.size(); }
  Node NodeAt(cypher::NodeId number) const { return nodes_[number]; }
  cypher::NodeId NumberOf(Node node) const;
  cypher::LabelId LabelOf(cypher::NodeId number) const { return labels_[number]; }
  std::span<const cypher::NodeId> NodesWith(cypher::LabelId label) const {
    return by_label_[label];
  }

  bool is_too_large() const { return is_too_large_; }

  // Each edge's detail is a Site.
  std::span<const cypher::Edge> Edges(cypher::NodeId number, cypher::Direction direction,
                                      cypher::TypeId type) const;

  struct Site {
    uint32_t line;
    uint32_t column : 31, is_possible : 1;
  };

 private:
  using EdgeList = std::vector<cypher::Edge>;

  // For one type and direction: each node's edges, or null until they are read.
  struct Adjacency {
    absl::once_flag made;
    std::vector<std::atomic<const EdgeList*>> lists;
  };

  void Add(Node node);
  // An index that outgrows the memory budget serves only the queries that hold it.
  void Grow(size_t bytes) const;
  EdgeList ReadEdges(cypher::NodeId number, cypher::Direction direction, cypher::TypeId type) const;

  const Snapshot& snapshot_;
  std::vector<Node> nodes_;
  std::vector<uint8_t> labels_;
  std::array<std::vector<cypher::NodeId>, kCodeLabels> by_label_;
  // For each layer and each of its visible files, the number of the file's own node.
  std::vector<std::pair<const Segment*, std::vector<cypher::NodeId>>> first_numbers_;
  absl::flat_hash_map<NodeId, cypher::NodeId> package_numbers_;
  const EdgeList no_edges_;
  mutable std::atomic<bool> is_too_large_ = false;
  mutable std::array<std::array<Adjacency, 2>, kCodeTypes> adjacencies_;
};

// Keeps the indexes of the last few snapshots that were queried, within the memory budget.
// Thread-safe.
class SnapshotIndexCache {
 public:
  // The caller keeps `snapshot` alive while it uses the result.
  std::shared_ptr<const SnapshotIndex> For(const std::shared_ptr<const Snapshot>& snapshot)
      ABSL_LOCKS_EXCLUDED(mutex_);

 private:
  static constexpr size_t kCapacity = 3;

  absl::Mutex mutex_;
  // The last used comes last.
  std::vector<std::weak_ptr<const SnapshotIndex>> indexes_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_CYPHER_ADAPTER_SNAPSHOT_INDEX_H_
