#include "services/graph/store/possible_calls.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "lib/hash/hash.h"
#include "services/graph/store/layer_rows.h"

namespace codelore::graph {
namespace {

// Languages of one family call each other's methods directly.
std::string_view FamilyOf(std::string_view language) {
  if (language == "typescript" || language == "tsx") return "javascript";
  if (language == "kotlin") return "java";
  if (language == "cpp") return "c";
  return language;
}

bool IsMethod(Node node) { return node.kind() == v1::NODE_KIND_FUNCTION && node.is_member(); }

bool IsDispatched(const LinkRow& link) {
  return link.kind == v1::EDGE_KIND_CALLS && link.receiver_type != kNoRow;
}

template <typename Site>
Edge PossibleCall(Node caller, Node method, const Site& site, Edge::Origin origin) {
  return {.from = caller,
          .to = method,
          .kind = v1::EDGE_KIND_CALLS,
          .certainty = v1::CERTAINTY_POSSIBLE,
          .line = site.line,
          .column = site.column,
          .origin = origin};
}

}  // namespace

void PossibleCalls::AddFrom(Node caller, std::vector<Edge>& edges) {
  const Segment& segment = caller.segment();
  for (const LinkRow& link : segment.LinksFrom(caller.index())) {
    if (IsDispatched(link)) AddDispatchesFrom(caller, link, edges);
  }
  for (const UnresolvedRow& call : segment.UnresolvedFrom(caller.index())) {
    if (call.may_guess == 0) continue;
    for (const Node method : Guesses(caller, segment.String(call.name))) {
      edges.push_back(PossibleCall(caller, method, call, Edge::Origin::kGuess));
    }
  }
}

void PossibleCalls::AddTo(Node method, std::vector<Edge>& edges) {
  AddDispatchesTo(method, edges);
  if (!IsMethod(method)) return;
  ForEachUnresolved(snapshot_.layers(), method.name(), [&](Node caller, const UnresolvedRow& call) {
    if (call.may_guess != 0 && std::ranges::count(Guesses(caller, method.name()), method) > 0) {
      edges.push_back(PossibleCall(caller, method, call, Edge::Origin::kGuess));
    }
  });
}

const PossibleCalls::Methods& PossibleCalls::Guesses(Node caller, std::string_view name) {
  const auto [entry, added] =
      guesses_.try_emplace(GuessKey(name, FamilyOf(caller.language()), caller.is_test()));
  if (added) entry->second = FindGuesses(entry->first);
  return entry->second;
}

void PossibleCalls::AddDispatchesFrom(Node caller, const LinkRow& link,
                                      std::vector<Edge>& edges) const {
  const NodeId receiver = caller.segment().ids[link.receiver_type];
  ForEachOverride(snapshot_.layers(), &Segment::overrides_by_base, caller.segment().ids[link.to],
                  [&](const Layer& layer, const OverrideRow& row) {
                    const NodeId type = layer.segment->ids[row.type];
                    if (!std::ranges::binary_search(snapshot_.Supertypes(type), receiver)) return;
                    if (const auto method = snapshot_.Resolve(layer, row.method)) {
                      edges.push_back(PossibleCall(caller, *method, link, Edge::Origin::kDispatch));
                    }
                  });
}

void PossibleCalls::AddDispatchesTo(Node method, std::vector<Edge>& edges) const {
  // For each method that this one stands in for, the receiver types through which it is reached.
  absl::flat_hash_map<NodeId, absl::flat_hash_set<NodeId>> receivers_by_base;
  ForEachOverride(snapshot_.layers(), &Segment::overrides_by_method, method.id(),
                  [&](const Layer& layer, const OverrideRow& row) {
                    const std::vector<NodeId>& ids = layer.segment->ids;
                    const std::vector<NodeId>& types = snapshot_.Supertypes(ids[row.type]);
                    receivers_by_base[ids[row.base]].insert(types.begin(), types.end());
                  });
  for (const auto& [base, receivers] : receivers_by_base) {
    ForEachLinkTo(snapshot_.layers(), base, [&](Node caller, const LinkRow& link) {
      if (IsDispatched(link) && receivers.contains(caller.segment().ids[link.receiver_type])) {
        edges.push_back(PossibleCall(caller, method, link, Edge::Origin::kDispatch));
      }
    });
  }
}

PossibleCalls::Methods PossibleCalls::FindGuesses(const GuessKey& key) const {
  const auto& [name, family, with_tests] = key;
  const uint64_t hash = Hash64(name);
  Methods methods;
  for (const Layer& layer : snapshot_.layers()) {
    for (const uint32_t row : layer.segment->nodes_by_name.Candidates(hash)) {
      const Node node(layer.segment.get(), row);
      if (!IsMethod(node) || (node.is_test() && !with_tests) || node.name() != name ||
          !layer.ShowsNode(row) || FamilyOf(node.language()) != family) {
        continue;
      }
      if (methods.size() == Snapshot::kMaxGuesses) return {};
      methods.push_back(node);
    }
  }
  return methods;
}

}  // namespace codelore::graph
