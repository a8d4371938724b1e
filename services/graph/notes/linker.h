// Joins mentions to the nodes of one snapshot, following those that were renamed or moved.
#ifndef CODELORE_SERVICES_GRAPH_NOTES_LINKER_H_
#define CODELORE_SERVICES_GRAPH_NOTES_LINKER_H_

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "lib/storage/lru_cache.h"
#include "proto/v1/notes.pb.h"
#include "services/graph/notes/anchor_store.h"

namespace codelore::graph {

// What the linkers of all calls share.
struct LinkerMemory {
  LinkerMemory(Store& shared_store, AnchorStore::Mode mode)
      : store(shared_store), anchors(shared_store, mode) {}

  Store& store;
  AnchorStore anchors;
  // What an anchor became, or 0, by the anchor and the files that it may have gone to.
  storage::LruCache<NodeId> successors{4 << 20};
};

// For one thread and one call.
class Linker {
 public:
  static absl::StatusOr<Linker> Open(LinkerMemory& memory, std::string_view repository,
                                     std::string_view snapshot);

  const Snapshot& snapshot() const { return *snapshot_; }

  // In the order of the mentions, and one for each node.
  absl::StatusOr<std::vector<v1::CodeLink>> Link(const v1::KnowledgeItem& item);

  absl::StatusOr<std::vector<v1::CodeLink>> Link(std::string_view origin, std::string_view mention);

 private:
  Linker(LinkerMemory& memory, std::string_view repository, std::string_view id,
         std::shared_ptr<const Snapshot> snapshot)
      : memory_(&memory), repository_(repository), id_(id), snapshot_(std::move(snapshot)) {}

  const std::vector<Node>& Mentioned(std::string_view mention);
  absl::StatusOr<std::optional<Node>> Successor(const std::string& origin,
                                                const stored::Anchor& anchor);
  // Sorted.
  std::vector<std::string_view> PathsToCompare(const stored::Anchor& anchor);

  LinkerMemory* memory_;
  std::string repository_;
  std::string id_;
  std::shared_ptr<const Snapshot> snapshot_;
  std::map<std::string, std::vector<Node>, std::less<>> mentioned_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_NOTES_LINKER_H_
