#include "services/graph/context/neighbours.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"

namespace codelore::graph {
namespace {

bool IsConstructorOf(Node member, Node type) {
  if (member.kind() != v1::NODE_KIND_FUNCTION || type.kind() != v1::NODE_KIND_CLASS) return false;
  const std::string_view name = member.name();
  // Go has no constructors, and its methods may have their type's name.
  return name == "__init__" || name == "__new__" || name == "constructor" ||
         name == "__construct" || (name == type.name() && type.language() != "go");
}

std::vector<Node> ConstructorsOf(const Snapshot& snapshot, Node type) {
  if (type.kind() != v1::NODE_KIND_CLASS) return {};
  std::vector<Node> members = snapshot.Children(type);
  std::erase_if(members, [&](Node member) { return !IsConstructorOf(member, type); });
  return members;
}

std::vector<Node> TwinsOf(const Snapshot& snapshot, Node node) {
  const std::optional<Node> type = node.is_member() ? snapshot.Parent(node) : std::nullopt;
  if (type && IsConstructorOf(node, *type)) return {*type};
  return ConstructorsOf(snapshot, node);
}

}  // namespace

std::vector<Edge> EdgesInto(const Snapshot& snapshot, Node node, EdgeKinds kinds) {
  std::vector<Edge> edges = snapshot.Incoming(node, kinds);
  const std::vector<Node> twins = TwinsOf(snapshot, node);
  if (twins.empty()) return edges;
  absl::flat_hash_set<std::tuple<Node, uint32_t, uint32_t>> sites;
  for (const Edge& edge : edges) sites.emplace(edge.from, edge.line, edge.column);
  for (const Node twin : twins) {
    for (const Edge& edge : snapshot.Incoming(twin, kCalls)) {
      if (sites.emplace(edge.from, edge.line, edge.column).second) edges.push_back(edge);
    }
  }
  return edges;
}

std::vector<Edge> CallsOutOf(const Snapshot& snapshot, Node node) {
  std::vector<Edge> edges = snapshot.Outgoing(node, kCalls);
  for (const Node constructor : ConstructorsOf(snapshot, node)) {
    for (const Edge& edge : snapshot.Outgoing(constructor, kCalls)) edges.push_back(edge);
  }
  // A site that calls a class may also have an edge to its constructor, which says nothing more.
  absl::flat_hash_set<std::pair<NodeId, uint32_t>> classes;
  for (const Edge& edge : edges) {
    if (edge.to.kind() == v1::NODE_KIND_CLASS) classes.emplace(edge.to.id(), edge.line);
  }
  std::erase_if(edges, [&](const Edge& edge) {
    return classes.contains(std::pair(edge.to.parent_id(), edge.line)) &&
           IsConstructorOf(edge.to, *snapshot.Parent(edge.to));
  });
  return edges;
}

bool IsTestSupport(Node node) {
  const std::string_view file_name = node.path().substr(node.path().rfind('/') + 1);
  return file_name == "conftest.py" ||
         !(absl::StrContainsIgnoreCase(file_name, "test") ||
           absl::StrContainsIgnoreCase(file_name, "spec") ||
           (node.kind() != v1::NODE_KIND_FILE &&
            absl::StrContainsIgnoreCase(node.qualified_name(), "test")));
}

Edge ImpliedEdge(Node from, Node to, v1::EdgeKind kind) {
  return {from, to, kind, v1::CERTAINTY_RESOLVED, from.start_line(), 0, Edge::Origin::kLinked};
}

std::vector<Node> WithMembers(const Snapshot& snapshot, Node node) {
  std::vector<Node> nodes = {node};
  absl::flat_hash_set<Node> seen = {node};
  for (size_t i = 0; i < nodes.size(); ++i) {
    for (const Node member : snapshot.Children(nodes[i])) {
      if (seen.insert(member).second) nodes.push_back(member);
    }
  }
  return nodes;
}

}  // namespace codelore::graph
