// What became of the files and symbols that differ between two snapshots. It reads only those
// files' records, and loads neither snapshot.
#ifndef CODELORE_SERVICES_GRAPH_HISTORY_COMPARISON_H_
#define CODELORE_SERVICES_GRAPH_HISTORY_COMPARISON_H_

#include <optional>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "proto/v1/history.pb.h"
#include "services/graph/history/symbol_matching.h"
#include "services/graph/store/node.h"
#include "services/graph/store/store.h"

namespace codelore::graph {

v1::NodeSummary SummaryOf(const v1::Symbol& symbol, std::string_view path);
v1::NodeSummary SummaryOf(Node node);

// Whether the file's text may differ, and not only its links.
bool IsEdited(const FileDifference& file);
std::vector<FileDifference> EditedFiles(const ManifestChain& before, const ManifestChain& after);

class Comparison {
 public:
  // The snapshots that `files` come from must be held.
  static absl::StatusOr<Comparison> Of(const Repository& repository,
                                       std::span<const FileDifference> files);
  Comparison(Comparison&&) = default;

  // One for each node of the files compared, changed or not.
  const std::vector<Match>& matches() const { return matches_; }
  // Null for a node of any other file.
  const Match* FindBefore(NodeId id) const;
  const Match* FindAfter(NodeId id) const;
  // A node's id in the newer snapshot, or 0 if it was removed.
  NodeId NewId(NodeId old_id) const;

  // Nothing if it is unchanged.
  std::optional<v1::SymbolChange> Describe(const Match& match) const;

 private:
  Comparison(std::vector<SourceFile> before, std::vector<SourceFile> after);

  bool ComesOrGoesWithParent(const Match& match) const;

  std::vector<SourceFile> before_, after_;
  std::vector<Match> matches_;
  absl::flat_hash_map<NodeId, const Match*> by_old_id_, by_new_id_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_HISTORY_COMPARISON_H_
