#include "services/graph/map/file_links.h"

#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "lib/parallel/parallel_for.h"
#include "lib/status/macros.h"
#include "services/graph/map/drawing.h"

namespace codelore::graph {

absl::StatusOr<std::vector<FileLink>> CountFileLinks(const Snapshot& snapshot,
                                                     absl::FunctionRef<absl::Status()> go_on) {
  const std::vector<File>& files = snapshot.Files();
  absl::flat_hash_map<const FileRow*, uint32_t> indexes;
  indexes.reserve(files.size());
  for (uint32_t i = 0; i < files.size(); ++i) indexes[&files[i].row()] = i;

  std::vector<std::vector<FileLink>> links_by_file(files.size());
  RETURN_IF_ERROR(ParallelFor(files.size(), [&](size_t from) {
    if (files[from].skipped()) return absl::OkStatus();
    absl::flat_hash_map<std::tuple<uint32_t, uint8_t, uint8_t>, uint32_t> counts;
    for (const Node node : files[from].nodes()) {
      for (const Edge& edge : snapshot.Outgoing(node, kLinkKinds)) {
        if (edge.to.is_package()) continue;
        const auto to = indexes.find(&edge.to.file().row());
        if (to == indexes.end() || to->second == from) continue;
        ++counts[{to->second, edge.kind, edge.certainty}];
      }
    }
    for (const auto& [key, count] : counts) {
      const auto [to, kind, certainty] = key;
      links_by_file[from].push_back({static_cast<uint32_t>(from), to, count, kind, certainty});
    }
    return go_on();
  }));

  std::vector<FileLink> links;
  for (const std::vector<FileLink>& some : links_by_file) {
    links.insert(links.end(), some.begin(), some.end());
  }
  links.shrink_to_fit();
  return links;
}

}  // namespace codelore::graph
