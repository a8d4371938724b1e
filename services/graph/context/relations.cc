#include "services/graph/context/relations.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "lib/status/macros.h"
#include "lib/text/lines.h"
#include "services/graph/context/groups.h"
#include "services/graph/context/neighbours.h"
#include "services/graph/search/lookup.h"
#include "services/graph/search/nodes.h"

namespace codelore::graph {
namespace {

constexpr size_t kMaxDocstringBytes = 1200;

using EdgesOf = absl::FunctionRef<std::vector<Edge>(Node)>;

// One row for each line and node that hops lead to. A resolved hop stands for a possible one.
std::vector<Row> RowsBySite(const Trail& trail) {
  std::vector<Row> rows;
  absl::flat_hash_map<std::tuple<Node, Node, uint32_t>, size_t> sites;
  sites.reserve(trail.hops.size());
  for (const Hop& hop : trail.hops) {
    const auto [site, is_new] = sites.try_emplace({hop.near, hop.far, hop.edge.line}, rows.size());
    if (is_new) {
      rows.push_back(Row::Of(hop));
    } else if (rows[site->second].possible && !hop.possible) {
      rows[site->second] = Row::Of(hop);
    }
  }
  return rows;
}

// One row for each node reached. A seed is among them only if it leads straight to itself.
std::vector<Row> RowsByNode(const Trail& trail) {
  std::vector<Row> rows;
  for (const size_t index : trail.BestHops()) rows.push_back(Row::Of(trail.hops[index]));
  const auto loop = std::ranges::find_if(
      trail.hops, [](const Hop& hop) { return hop.depth == 1 && hop.near == hop.far; });
  if (loop != trail.hops.end()) rows.push_back(Row::Of(*loop));
  return rows;
}

// Gathers the groups of one subject.
class Gatherer {
 public:
  Gatherer(const Snapshot& snapshot, Node subject, uint32_t depth, const rpc::CallScope& call)
      : snapshot_(snapshot), subject_(subject), depth_(depth), call_(call) {}

  absl::StatusOr<SubjectRows> Gather(v1::Direction direction, const std::vector<Node>& targets) && {
    RETURN_IF_ERROR(Add(direction, targets));
    return std::move(rows_);
  }

 private:
  bool IsImported() const { return IsFile(subject_) || subject_.is_package(); }

  absl::Status Add(v1::Direction direction, const std::vector<Node>& targets) {
    switch (direction) {
      case v1::DIRECTION_CALLERS:
        return AddCallers();
      case v1::DIRECTION_CALLEES:
        return AddCallees();
      case v1::DIRECTION_REFERENCES:
        return IsImported() ? AddCallers() : AddReferences();
      case v1::DIRECTION_HIERARCHY:
        return AddHierarchy();
      case v1::DIRECTION_PATH:
        return AddPath(targets);
      case v1::DIRECTION_OUTLINE:
        AddMembers();
        return absl::OkStatus();
      case v1::DIRECTION_CONTEXT:
        return AddContext();
      default:
        RETURN_IF_ERROR(AddCallers());
        return AddCallees();
    }
  }

  absl::StatusOr<Trail> WalkFrom(const std::vector<Node>& seeds, Way way, EdgesOf edges_of) const {
    return Walk(seeds, {.way = way, .depth = depth_}, edges_of, call_);
  }

  absl::Status AddReached(v1::GroupKind kind, Way way, EdgeKinds kinds) {
    ASSIGN_OR_RETURN(const Trail trail, WalkFrom({subject_}, way, [&](Node node) {
                       return way == Way::kForward ? snapshot_.Outgoing(node, kinds)
                                                   : snapshot_.Incoming(node, kinds);
                     }));
    rows_.groups.push_back({kind, RowsByNode(trail), trail.truncated});
    SortRows(rows_.groups.back().rows);
    return absl::OkStatus();
  }

  absl::Status AddUses(EdgeKinds kinds, v1::GroupKind resolved, v1::GroupKind possible) {
    ASSIGN_OR_RETURN(const Trail trail, WalkFrom({subject_}, Way::kBackward, [&](Node node) {
                       return EdgesInto(snapshot_, node, kinds);
                     }));
    AddByCertainty(RowsBySite(trail), resolved, possible, trail.truncated, rows_);
    return absl::OkStatus();
  }

  void AddUnresolvedCallers() {
    rows_.groups.push_back(
        {v1::GROUP_KIND_UNRESOLVED_CALLERS, UnresolvedCallsOf(snapshot_, subject_)});
  }

  // What nothing calls may still be used, as a constant, a base or a property is. Then the uses are
  // shown, lest it be taken for dead.
  absl::Status AddCallers() {
    if (IsImported()) return AddReached(v1::GROUP_KIND_IMPORTERS, Way::kBackward, kImports);
    RETURN_IF_ERROR(AddUses(kCalls, v1::GROUP_KIND_CALLERS, v1::GROUP_KIND_POSSIBLE_CALLERS));
    const bool is_called = std::ranges::any_of(
        std::span(rows_.groups).last(2), [](const RowGroup& group) { return !group.rows.empty(); });
    if (!is_called && snapshot_.CountLinksTo(subject_, kUses) > 0) return AddReferences();
    AddUnresolvedCallers();
    return absl::OkStatus();
  }

  absl::Status AddReferences() {
    RETURN_IF_ERROR(AddUses(kUses, v1::GROUP_KIND_REFERENCES, v1::GROUP_KIND_POSSIBLE_REFERENCES));
    AddUnresolvedCallers();
    return absl::OkStatus();
  }

  // The calls of a class, or of a function with closures, include those of its members.
  absl::Status AddCallees() {
    if (IsImported()) return AddReached(v1::GROUP_KIND_IMPORTS, Way::kForward, kImports);
    const std::vector<Node> callers = WithMembers(snapshot_, subject_);
    ASSIGN_OR_RETURN(Trail trail, WalkFrom(callers, Way::kForward,
                                           [&](Node node) { return CallsOutOf(snapshot_, node); }));
    if (!IsType(subject_)) trail.seeds = {subject_};
    AddByCertainty(RowsByNode(trail), v1::GROUP_KIND_CALLEES, v1::GROUP_KIND_POSSIBLE_CALLEES,
                   trail.truncated, rows_);
    RowGroup unresolved{v1::GROUP_KIND_UNRESOLVED_CALLEES};
    for (const Node caller : callers) {
      rows_.external_calls += caller.external_calls();
      for (const UnresolvedSite& site : snapshot_.UnresolvedFrom(caller)) {
        if (site.guessed) continue;
        unresolved.rows.push_back({.node = caller,
                                   .site = caller,
                                   .line = site.line,
                                   .kind = v1::EDGE_KIND_CALLS,
                                   .unresolved_name = site.name});
      }
    }
    SortRows(unresolved.rows);
    rows_.groups.push_back(std::move(unresolved));
    return absl::OkStatus();
  }

  void AddNodes(v1::GroupKind kind, v1::EdgeKind edge, const std::vector<Node>& nodes) {
    RowGroup& group = rows_.groups.emplace_back(kind);
    for (const Node node : nodes) {
      group.rows.push_back({.node = node, .site = node, .line = node.start_line(), .kind = edge});
    }
    SortRows(group.rows);
  }

  absl::Status AddHierarchy() {
    if (subject_.kind() == v1::NODE_KIND_FUNCTION) {
      AddNodes(v1::GROUP_KIND_OVERRIDES, v1::EDGE_KIND_EXTENDS, snapshot_.Overridden(subject_));
      AddNodes(v1::GROUP_KIND_OVERRIDDEN_BY, v1::EDGE_KIND_EXTENDS, snapshot_.Overriders(subject_));
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(AddReached(v1::GROUP_KIND_SUPERTYPES, Way::kForward, kInheritance));
    return AddReached(v1::GROUP_KIND_SUBTYPES, Way::kBackward, kInheritance);
  }

  // A file shows the members of its types too, but nothing from inside its functions.
  void AddMembers() {
    std::vector<Node> members = snapshot_.Children(subject_);
    if (IsFile(subject_)) {
      members = subject_.file().nodes();
      std::erase_if(members, [&](Node node) {
        const std::optional<Node> parent = snapshot_.Parent(node);
        return !parent || parent->kind() == v1::NODE_KIND_FUNCTION;
      });
    }
    AddNodes(v1::GROUP_KIND_MEMBERS, v1::EDGE_KIND_CONTAINS, members);
  }

  absl::Status AddContext() {
    AddMembers();
    if (IsImported()) depth_ = 1;
    if (IsType(subject_) || subject_.is_member()) RETURN_IF_ERROR(AddHierarchy());
    if (!IsType(subject_)) RETURN_IF_ERROR(AddCallees());
    return AddCallers();
  }

  // Between files a path follows imports, and otherwise calls. A type stands for its members too.
  // It is the shortest resolved path if there is one, and else the shortest.
  absl::StatusOr<RowGroup> FindPath(v1::GroupKind kind, const std::vector<Node>& from,
                                    const std::vector<Node>& to) const {
    const bool by_imports = IsFile(from[0]) && (IsFile(to[0]) || to[0].is_package());
    const auto ends_of = [&](const std::vector<Node>& nodes) {
      std::vector<Node> ends;
      for (const Node node : nodes) {
        const std::vector<Node> members = WithMembers(snapshot_, node);
        ends.insert(ends.end(), members.begin(), by_imports ? members.begin() + 1 : members.end());
      }
      return ends;
    };
    const std::vector<Node> ends = ends_of(to);
    const absl::flat_hash_set<Node> goals(ends.begin(), ends.end());
    ASSIGN_OR_RETURN(const Trail trail, WalkFrom(ends_of(from), Way::kForward, [&](Node node) {
                       return by_imports ? snapshot_.Outgoing(node, kImports)
                                         : CallsOutOf(snapshot_, node);
                     }));
    std::optional<size_t> last;
    for (size_t i = 0; i < trail.hops.size(); ++i) {
      if (!goals.contains(trail.hops[i].far)) continue;
      if (!last || (trail.hops[*last].possible && !trail.hops[i].possible)) last = i;
    }
    RowGroup group{.kind = kind, .truncated = trail.truncated && !last};
    for (const Hop& hop : last ? trail.PathTo(*last) : std::vector<Hop>()) {
      Row& row = group.rows.emplace_back(Row::Of(hop));
      row.via = hop.near;
      row.possible = hop.edge.certainty != v1::CERTAINTY_RESOLVED;
    }
    return group;
  }

  absl::Status AddPath(const std::vector<Node>& targets) {
    ASSIGN_OR_RETURN(RowGroup path, FindPath(v1::GROUP_KIND_PATH, {subject_}, targets));
    const bool is_found = !path.rows.empty();
    rows_.groups.push_back(std::move(path));
    if (is_found) return absl::OkStatus();
    ASSIGN_OR_RETURN(RowGroup back, FindPath(v1::GROUP_KIND_REVERSE_PATH, targets, {subject_}));
    rows_.groups.push_back(std::move(back));
    return absl::OkStatus();
  }

  const Snapshot& snapshot_;
  const Node subject_;
  uint32_t depth_;
  const rpc::CallScope& call_;
  SubjectRows rows_;
};

v1::Node DescribeSubject(const Snapshot& snapshot, Node node, v1::Direction direction) {
  if (direction != v1::DIRECTION_CONTEXT && direction != v1::DIRECTION_OUTLINE) {
    return Summarize(node);
  }
  v1::Node described = Describe(snapshot, node);
  described.mutable_details()->set_docstring(Excerpt(node.docstring(), kMaxDocstringBytes));
  return described;
}

}  // namespace

absl::StatusOr<v1::GetRelationsResponse> GetRelations(const Snapshot& snapshot,
                                                      const v1::GetRelationsRequest& request,
                                                      const rpc::CallScope& call) {
  const v1::Direction direction = request.direction();
  if (!v1::Direction_IsValid(direction)) return absl::InvalidArgumentError("unknown direction");
  const bool goes_far = direction == v1::DIRECTION_PATH || direction == v1::DIRECTION_HIERARCHY;
  ASSIGN_OR_RETURN(const uint32_t depth, CheckDepth(request.depth(), goes_far ? kMaxDepth : 1));
  ASSIGN_OR_RETURN(const std::vector<Node> matches, LookUp(snapshot, request.symbol()));
  v1::GetRelationsResponse response;
  response.set_depth(depth);
  *response.mutable_symbol() = DescribeLookup(snapshot, request.symbol(), matches);

  std::vector<Node> targets;
  if (direction == v1::DIRECTION_PATH) {
    if (request.target().empty()) return absl::InvalidArgumentError("a path needs a target");
    ASSIGN_OR_RETURN(targets, LookUp(snapshot, request.target()));
    *response.mutable_target() = DescribeLookup(snapshot, request.target(), targets);
    if (targets.empty()) return response;
  }
  if (matches.size() > kMaxSubjects) return response;

  std::vector<SubjectRows> subjects;
  for (const Node node : matches) {
    ASSIGN_OR_RETURN(SubjectRows rows,
                     Gatherer(snapshot, node, depth, call).Gather(direction, targets));
    rows.node = DescribeSubject(snapshot, node, direction);
    subjects.push_back(std::move(rows));
  }
  ASSIGN_OR_RETURN(const size_t total, WriteSubjects(snapshot, subjects, request.window(),
                                                     *response.mutable_subjects()));
  response.set_total_rows(total);
  return response;
}

}  // namespace codelore::graph
