#include "services/graph/history/edge_changes.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "absl/container/btree_map.h"
#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_set.h"

namespace codelore::graph {
namespace {

constexpr EdgeKinds kCalls = {v1::EDGE_KIND_CALLS};

// A node's edges other than CONTAINS, one for each kind and target.
using Targets = absl::btree_map<std::pair<v1::EdgeKind, NodeId>, Edge>;

Targets TargetsOf(const Snapshot& snapshot, NodeId id) {
  Targets targets;
  const std::optional<Node> node = snapshot.FindNode(id);
  if (!node) return targets;
  for (const Edge& edge : snapshot.Outgoing(*node)) {
    if (edge.kind == v1::EDGE_KIND_CONTAINS) continue;
    Edge& first = targets.try_emplace({edge.kind, edge.to.id()}, edge).first->second;
    first.certainty = std::min(first.certainty, edge.certainty);
  }
  return targets;
}

NodeId IdOf(Declaration declaration) { return declaration ? declaration.symbol->id() : 0; }

// Possible calls are derived, so they can change in a file whose record does not. Finds the nodes
// whose possible calls depend on the files compared: through a method's name, or an override.
absl::btree_set<NodeId> DependentCallers(const Snapshot& snapshot, const Comparison& comparison,
                                         Declaration Match::* side) {
  absl::flat_hash_set<std::string_view> names;
  absl::flat_hash_set<NodeId> overriders;
  for (const Match& match : comparison.matches()) {
    const Declaration declaration = match.*side;
    if (!declaration) continue;
    if (declaration.symbol->is_member()) names.insert(declaration.symbol->name());
    if (declaration.symbol->kind() != v1::NODE_KIND_FILE) continue;
    for (const v1::Override& entry : declaration.file->graph.overrides()) {
      overriders.insert(entry.method());
    }
  }
  absl::btree_set<NodeId> callers;
  for (const std::string_view name : names) {
    for (const UnresolvedSite& site : snapshot.UnresolvedNamed(name))
      callers.insert(site.from.id());
  }
  for (const NodeId id : overriders) {
    const std::optional<Node> method = snapshot.FindNode(id);
    if (!method) continue;
    for (const Edge& edge : snapshot.Incoming(*method, kCalls)) callers.insert(edge.from.id());
  }
  return callers;
}

void SortByPlace(std::vector<Edge>& edges) {
  std::ranges::sort(edges, {}, [](const Edge& edge) {
    return std::tuple(edge.from.path(), edge.line, edge.column, edge.kind, edge.to.id(),
                      edge.from.id());
  });
}

bool HasSameText(Node before, Node after) {
  if (before.content_hash() != 0) return before.content_hash() == after.content_hash();
  return !before.file().blob_id().empty() && before.file().blob_id() == after.file().blob_id();
}

std::vector<UnresolvedSite> SitesNamed(const Snapshot& snapshot, Node caller,
                                       std::string_view name) {
  std::vector<UnresolvedSite> sites = snapshot.UnresolvedFrom(caller);
  std::erase_if(sites, [&](const UnresolvedSite& site) { return site.name != name; });
  return sites;
}

// The calls of the old target's name in `caller` that lost their target, as opposed to those that
// never had one.
std::vector<UnresolvedSite> NewlyUnresolved(const Snapshot& before, const Snapshot& after,
                                            Node caller, const Edge& old_edge) {
  const std::string_view name = old_edge.to.name();
  std::vector<UnresolvedSite> sites = SitesNamed(after, caller, name);
  if (old_edge.origin == Edge::Origin::kGuess) {
    const bool name_is_gone = std::ranges::none_of(after.NodesNamed(name), &Node::is_member);
    return name_is_gone ? sites : std::vector<UnresolvedSite>();
  }
  const std::vector<UnresolvedSite> old_sites = SitesNamed(before, old_edge.from, name);
  if (sites.size() <= old_sites.size()) return {};
  const auto place = [](const UnresolvedSite& site) {
    return std::pair(site.line - site.from.start_line(), site.column);
  };
  std::erase_if(sites, [&](const UnresolvedSite& site) {
    return std::ranges::count(old_sites, place(site), place) > 0;
  });
  return sites;
}

// The lines on which `caller` still makes the call that `old_edge` was.
std::vector<uint32_t> DanglingLines(const Snapshot& before, const Snapshot& after, Node caller,
                                    const Edge& old_edge, NodeId new_target) {
  std::vector<uint32_t> lines;
  for (const UnresolvedSite& site : NewlyUnresolved(before, after, caller, old_edge)) {
    lines.push_back(site.line);
  }
  if (!lines.empty() || old_edge.certainty != v1::CERTAINTY_RESOLVED ||
      !HasSameText(old_edge.from, caller)) {
    return lines;
  }
  // The call may go by an alias, or now look like one into a dependency. Since the caller's text
  // is the same the call is still there, and it dangles unless something else answers it.
  const uint32_t line = old_edge.line - old_edge.from.start_line() + caller.start_line();
  const bool answered = std::ranges::any_of(after.Outgoing(caller, kCalls), [&](const Edge& edge) {
    return edge.to.id() == new_target || edge.to.name() == old_edge.to.name() ||
           (edge.line == line && edge.column == old_edge.column);
  });
  if (!answered) lines.push_back(line);
  return lines;
}

}  // namespace

EdgeChanges CompareEdges(const Snapshot& before, const Snapshot& after,
                         const Comparison& comparison) {
  EdgeChanges changes;
  const auto compare = [&](NodeId old_id, NodeId new_id) {
    Targets new_targets = TargetsOf(after, new_id);
    for (const auto& [target, edge] : TargetsOf(before, old_id)) {
      const bool kept = new_targets.erase({edge.kind, comparison.NewId(edge.to.id())}) > 0;
      if (!kept) changes.lost.push_back(edge);
    }
    for (const auto& [target, edge] : new_targets) changes.gained.push_back(edge);
  };
  for (const Match& match : comparison.matches()) compare(IdOf(match.before), IdOf(match.after));

  absl::btree_set<NodeId> callers = DependentCallers(before, comparison, &Match::before);
  callers.merge(DependentCallers(after, comparison, &Match::after));
  for (const NodeId id : callers) {
    if (comparison.FindBefore(id) == nullptr && comparison.FindAfter(id) == nullptr)
      compare(id, id);
  }
  SortByPlace(changes.gained);
  SortByPlace(changes.lost);
  return changes;
}

std::vector<DanglingSite> FindDanglingCalls(const Snapshot& before, const Snapshot& after,
                                            const Comparison& comparison) {
  std::vector<DanglingSite> sites;
  for (const Match& match : comparison.matches()) {
    const std::optional<Node> target = before.FindNode(IdOf(match.before));
    if (!target ||
        (match.after && match.after.symbol->qualified_name() == target->qualified_name() &&
         match.after.file->graph.path() == target->path())) {
      continue;
    }
    for (const Edge& edge : before.Incoming(*target, kCalls)) {
      const std::optional<Node> caller = after.FindNode(comparison.NewId(edge.from.id()));
      if (!caller || edge.origin == Edge::Origin::kDispatch) continue;
      for (const uint32_t line : DanglingLines(before, after, *caller, edge, IdOf(match.after))) {
        sites.push_back({*caller, line, edge});
      }
    }
  }
  const auto place = [](const DanglingSite& site) {
    return std::tuple(site.caller.path(), site.line, site.old_edge.to.id());
  };
  std::ranges::stable_sort(sites, {}, place);
  sites.erase(std::ranges::unique(sites, {}, place).begin(), sites.end());
  return sites;
}

}  // namespace codelore::graph
