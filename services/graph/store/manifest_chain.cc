#include "services/graph/store/manifest_chain.h"

#include <algorithm>
#include <utility>

#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_map.h"

namespace codelore::graph {
namespace {

std::string_view PathOf(const stored::ManifestEntry& entry) { return entry.path(); }

// How many manifests of each chain lie above the nearest snapshot that both have.
std::pair<size_t, size_t> DepthsOfCommonAncestor(const ManifestChain& left,
                                                 const ManifestChain& right) {
  absl::flat_hash_map<std::string_view, size_t> depths;
  for (size_t i = 0; i < left.manifests.size(); ++i) depths[left.manifests[i]->snapshot()] = i;
  for (size_t i = 0; i < right.manifests.size(); ++i) {
    const auto shared = depths.find(right.manifests[i]->snapshot());
    if (shared != depths.end()) return {shared->second, i};
  }
  return {left.manifests.size(), right.manifests.size()};
}

}  // namespace

const stored::ManifestEntry* ManifestChain::Find(std::string_view path) const {
  for (const auto& manifest : manifests) {
    const auto entry = std::ranges::lower_bound(manifest->entries(), path, {}, PathOf);
    if (entry == manifest->entries().end() || entry->path() != path) continue;
    return entry->record().empty() ? nullptr : &*entry;
  }
  return nullptr;
}

ManifestChain::Entries ManifestChain::Changes(size_t count) const {
  const auto path_of = [](const stored::ManifestEntry* entry) { return PathOf(*entry); };
  Entries entries;
  for (size_t i = 0; i < count; ++i) {
    for (const stored::ManifestEntry& entry : manifests[i]->entries()) entries.push_back(&entry);
  }
  std::ranges::stable_sort(entries, {}, path_of);
  entries.erase(std::ranges::unique(entries, {}, path_of).begin(), entries.end());
  return entries;
}

ManifestChain::Entries ManifestChain::Files() const {
  Entries files = Changes(manifests.size());
  std::erase_if(files, [](const stored::ManifestEntry* entry) { return entry->record().empty(); });
  return files;
}

std::vector<FileDifference> CompareFiles(const ManifestChain& before, const ManifestChain& after) {
  const auto [before_depth, after_depth] = DepthsOfCommonAncestor(before, after);
  absl::btree_set<std::string_view> paths;
  for (const auto* entry : before.Changes(before_depth)) paths.insert(entry->path());
  for (const auto* entry : after.Changes(after_depth)) paths.insert(entry->path());
  const auto record_of = [](const stored::ManifestEntry* entry) {
    return entry == nullptr ? std::string_view() : entry->record();
  };
  std::vector<FileDifference> differences;
  for (const std::string_view path : paths) {
    const FileDifference file{before.Find(path), after.Find(path)};
    if (record_of(file.before) != record_of(file.after)) differences.push_back(file);
  }
  return differences;
}

}  // namespace codelore::graph
