#include "services/graph/history/diff.h"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "services/graph/history/comparison.h"
#include "services/graph/history/edge_changes.h"

namespace codelore::graph {
namespace {

constexpr uint32_t kMaxEntries = 20'000;
// Of one list, so that all five fit in a message however long the signatures are.
constexpr size_t kMaxListBytes = 12 << 20;

const v1::NodeSummary& NewestOf(const v1::SymbolChange& change) {
  return change.has_after() ? change.after() : change.before();
}

// Fills `list` with the first `limit` of `items` as messages, and returns how many there are.
uint32_t Fill(const auto& items, uint32_t limit, auto& list, auto to_message) {
  size_t bytes = 0;
  for (const auto& item : items) {
    if (std::cmp_greater_equal(list.size(), limit) || bytes > kMaxListBytes) break;
    bytes += (*list.Add() = to_message(item)).ByteSizeLong();
  }
  return items.size();
}

v1::FileChange ToFileChange(const v1::SymbolChange& change) {
  v1::FileChange file;
  file.set_kind(change.kind());
  file.set_path(NewestOf(change).path());
  if (change.kind() == v1::CHANGE_KIND_MOVED) file.set_old_path(change.before().path());
  return file;
}

v1::EdgeChange ToEdgeChange(const Edge& edge) {
  v1::EdgeChange change;
  change.set_kind(edge.kind);
  *change.mutable_from() = SummaryOf(edge.from);
  *change.mutable_to() = SummaryOf(edge.to);
  change.set_line(edge.line);
  change.set_certainty(edge.certainty);
  return change;
}

v1::DanglingCall ToDanglingCall(const DanglingSite& site) {
  v1::DanglingCall call;
  *call.mutable_caller() = SummaryOf(site.caller);
  call.set_line(site.line);
  *call.mutable_target() = SummaryOf(site.old_edge.to);
  call.set_certainty(site.old_edge.certainty);
  return call;
}

void AddNodeChanges(const Comparison& comparison, uint32_t limit, v1::DiffResponse& diff) {
  std::vector<v1::SymbolChange> files;
  std::vector<v1::SymbolChange> symbols;
  for (const Match& match : comparison.matches()) {
    std::optional<v1::SymbolChange> change = comparison.Describe(match);
    if (!change) continue;
    (NewestOf(*change).kind() == v1::NODE_KIND_FILE ? files : symbols)
        .push_back(*std::move(change));
  }
  const auto place = [](const v1::SymbolChange& change) {
    return std::pair<std::string_view, uint32_t>(NewestOf(change).path(),
                                                 NewestOf(change).start_line());
  };
  std::ranges::stable_sort(files, {}, place);
  std::ranges::stable_sort(symbols, {}, place);
  diff.mutable_totals()->set_files(Fill(files, limit, *diff.mutable_files(), ToFileChange));
  diff.mutable_totals()->set_symbols(
      Fill(symbols, limit, *diff.mutable_symbols(), std::identity()));
}

}  // namespace

absl::StatusOr<v1::DiffResponse> Diff(Repository& repository, const v1::DiffRequest& request) {
  const uint32_t limit =
      request.limit() == 0 ? kMaxEntries : std::min(request.limit(), kMaxEntries);
  ASSIGN_OR_RETURN(const auto old_chain, repository.manifests.HoldChain(request.from_snapshot()));
  ASSIGN_OR_RETURN(const auto new_chain, repository.manifests.HoldChain(request.to_snapshot()));
  ASSIGN_OR_RETURN(const auto comparison,
                   Comparison::Of(repository, CompareFiles(old_chain, new_chain)));
  v1::DiffResponse diff;
  AddNodeChanges(comparison, limit, diff);
  if (comparison.matches().empty()) return diff;

  ASSIGN_OR_RETURN(const auto before, repository.loader.Open(request.from_snapshot()));
  ASSIGN_OR_RETURN(const auto after, repository.loader.Open(request.to_snapshot()));
  const EdgeChanges edges = CompareEdges(*before, *after, comparison);
  v1::DiffResponse::Totals& totals = *diff.mutable_totals();
  totals.set_edges_gained(Fill(edges.gained, limit, *diff.mutable_edges_gained(), ToEdgeChange));
  totals.set_edges_lost(Fill(edges.lost, limit, *diff.mutable_edges_lost(), ToEdgeChange));
  totals.set_dangling_calls(Fill(FindDanglingCalls(*before, *after, comparison), limit,
                                 *diff.mutable_dangling_calls(), ToDanglingCall));
  return diff;
}

}  // namespace codelore::graph
