// The read interface over one immutable snapshot of a repository's code graph.
//
// A snapshot is a short stack of segments. Each layer hides those of its files that a later layer
// replaces or removes, so a path is visible in at most one. Edges name their targets by id, and so
// cross layers. No result here, and no order, depends on how the files are spread over layers.
//
// Every consumer sees the same graph, with these parts derived on reading: CONTAINS edges, package
// nodes, and the possible calls of Edge::Origin. Links to a node that is absent are left out.
#ifndef CODELORE_SERVICES_GRAPH_STORE_SNAPSHOT_H_
#define CODELORE_SERVICES_GRAPH_STORE_SNAPSHOT_H_

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/container/node_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "proto/v1/code.pb.h"
#include "services/graph/store/node.h"
#include "services/graph/store/segment.h"

namespace codelore::graph {

// A set of edge kinds: `snapshot.Incoming(node, {v1::EDGE_KIND_CALLS})`.
class EdgeKinds {
 public:
  constexpr EdgeKinds(std::initializer_list<v1::EdgeKind> kinds) {
    for (const v1::EdgeKind kind : kinds) bits_ |= 1U << kind;
  }
  static constexpr EdgeKinds All() {
    EdgeKinds all({});
    all.bits_ = UINT32_MAX;
    return all;
  }
  constexpr bool Has(uint32_t kind) const { return (bits_ >> kind & 1) != 0; }

 private:
  uint32_t bits_ = 0;
};

struct Layer {
  bool Shows(uint32_t file) const { return !hidden[file]; }
  bool ShowsNode(uint32_t node) const { return Shows(segment->nodes[node].file); }

  std::shared_ptr<const Segment> segment;
  // One flag for each of the segment's files.
  std::vector<bool> hidden;
};

// What the snapshot's files say about a package. Where they differ, the first path decides.
struct PackageInfo {
  std::string_view ecosystem;
  std::string_view declared_version;
  std::string_view locked_version;
};

// Thread-safe.
class Snapshot {
 public:
  using Text = std::shared_ptr<const std::string>;
  using TextReader = std::function<absl::StatusOr<Text>(std::string_view blob_id)>;

  // An unresolved call that may mean more methods than this gets no edge.
  static constexpr size_t kMaxGuesses = 3;

  Snapshot(std::vector<Layer> layers, TextReader read_text);

  // Oldest first. For searching the segments' term indexes.
  std::span<const Layer> layers() const { return layers_; }

  // All files by path, skipped ones too. The first call takes time in proportion to their number.
  const std::vector<File>& Files() const;
  std::optional<File> FindFile(std::string_view path) const;
  // UTF-8. Recently read texts are cached. NOT_FOUND for a skipped or imported file.
  absl::StatusOr<Text> ReadText(File file) const;

  std::optional<Node> FindNode(NodeId id) const;
  // The files, symbols and packages with exactly this name, in source order.
  std::vector<Node> NodesNamed(std::string_view name) const;
  std::optional<Node> Parent(Node node) const { return FindNode(node.parent_id()); }
  // In source order.
  std::vector<Node> Children(Node node) const;
  std::vector<Node> Packages() const;
  PackageInfo DescribePackage(Node package) const;

  // Ordered by `from` in source order, then by line, column, kind and the id of `to`. A call site
  // has at most one edge to each target.
  std::vector<Edge> Outgoing(Node node, EdgeKinds kinds = EdgeKinds::All()) const;
  std::vector<Edge> Incoming(Node node, EdgeKinds kinds = EdgeKinds::All()) const;
  // Counts only edges that the linker made, which is much quicker than Incoming. For ranking.
  size_t CountLinksTo(Node node, EdgeKinds kinds = EdgeKinds::All()) const;

  // The methods that may run in place of `method`, and those that it may run in place of. Both are
  // in source order.
  std::vector<Node> Overriders(Node method) const;
  std::vector<Node> Overridden(Node method) const;

  // Ordered like edges.
  std::vector<UnresolvedSite> UnresolvedFrom(Node node) const;
  std::vector<UnresolvedSite> UnresolvedNamed(std::string_view name) const;

 private:
  friend class PossibleCalls;

  // Like FindNode, but quicker where `layer` itself declares the node.
  std::optional<Node> Resolve(const Layer& layer, Slot slot) const;
  const Layer& LayerOf(Node node) const;
  // The ids of `type` and of all that it extends or implements, however indirectly; ascending.
  const std::vector<NodeId>& Supertypes(NodeId type) const ABSL_LOCKS_EXCLUDED(mutex_);

  const std::vector<Layer> layers_;
  const TextReader read_text_;

  // Filled on demand. Entries never change or move, so references to them outlive the lock.
  mutable absl::Mutex mutex_;
  mutable std::optional<std::vector<File>> files_ ABSL_GUARDED_BY(mutex_);
  mutable absl::node_hash_map<NodeId, std::vector<NodeId>> supertypes_ ABSL_GUARDED_BY(mutex_);
};

// Where queries get their snapshots. Thread-safe.
class SnapshotSource {
 public:
  virtual ~SnapshotSource() = default;

  // NOT_FOUND if the snapshot is not stored, or no longer. Opening pins it: nothing of it is
  // collected for an hour. The result must not outlive the source.
  virtual absl::StatusOr<std::shared_ptr<const Snapshot>> Open(std::string_view repository,
                                                               std::string_view snapshot) = 0;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_SNAPSHOT_H_
