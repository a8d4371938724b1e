// Which files a snapshot has, read from its manifest and those of its ancestors.
#ifndef CODELORE_SERVICES_GRAPH_STORE_MANIFEST_CHAIN_H_
#define CODELORE_SERVICES_GRAPH_STORE_MANIFEST_CHAIN_H_

#include <memory>
#include <string_view>
#include <vector>

#include "proto/stored/graph.pb.h"

namespace codelore::graph {

// Pointers to entries are valid as long as their chain.
struct ManifestChain {
  using Entries = std::vector<const stored::ManifestEntry*>;

  // Null if the snapshot has no such file.
  const stored::ManifestEntry* Find(std::string_view path) const;
  // What the newest `count` manifests change together, removals included, by path.
  Entries Changes(size_t count) const;
  // By path.
  Entries Files() const;

  const stored::Manifest& head() const { return *manifests.front(); }
  const stored::Manifest& base() const { return *manifests.back(); }

  // The snapshot's own first, and its base's last. Each has its entries, even if it has parts.
  std::vector<std::shared_ptr<const stored::Manifest>> manifests;
};

// One side is null for a file that was added or removed.
struct FileDifference {
  const stored::ManifestEntry* before;
  const stored::ManifestEntry* after;
};

// By path. Looks only at the manifests above the snapshots' nearest common ancestor.
std::vector<FileDifference> CompareFiles(const ManifestChain& before, const ManifestChain& after);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_MANIFEST_CHAIN_H_
