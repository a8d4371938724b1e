#include "services/graph/context/explore.h"

#include <algorithm>
#include <span>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "lib/status/macros.h"
#include "services/graph/context/entries.h"
#include "services/graph/context/excerpts.h"
#include "services/graph/context/groups.h"
#include "services/graph/context/neighbours.h"
#include "services/graph/search/names.h"
#include "services/graph/search/nodes.h"

namespace codelore::graph {
namespace {

constexpr uint32_t kDefaultDepth = 2;
// How many of the best entries get each kind of detail.
constexpr size_t kEntriesOnPaths = 8;
constexpr size_t kEntriesWithTests = 4;
constexpr size_t kEntriesWithNeighbours = 5;

constexpr size_t kMaxNeighbours = 3;
constexpr size_t kMaxPaths = 4;
constexpr size_t kMaxTests = 4;
constexpr size_t kMaxDocuments = 2;
constexpr size_t kMaxHopsPerEntry = 2000;
constexpr uint32_t kTestDepth = 3;
constexpr float kWeakestAsideShare = 0.18F;

std::span<const Hit> First(std::span<const Hit> hits, size_t count) {
  return hits.first(std::min(hits.size(), count));
}

size_t MaxSourceLines(Node node, size_t rank) {
  if (IsFile(node) || IsType(node)) return 12;
  return rank == 0 ? 50 : 28;
}

class Explorer {
 public:
  Explorer(const Snapshot& snapshot, const Ranking& ranking, std::vector<Hit> entries,
           const rpc::CallScope& call)
      : snapshot_(snapshot), call_(call), ranking_(ranking), entries_(std::move(entries)) {}

  absl::StatusOr<v1::ExploreResponse> Answer(const v1::ExploreRequest& request, uint32_t depth) {
    v1::ExploreResponse response;
    response.set_total(entries_.size());
    response.mutable_corrections()->insert(ranking_.corrections().begin(),
                                           ranking_.corrections().end());
    const Range range(request.window(), entries_.size());
    for (size_t rank = range.begin; rank < range.end; ++rank) {
      RETURN_IF_ERROR(DescribeEntry(rank, request.with_source(), *response.add_entries()));
    }
    if (!range.Has(0)) return response;
    RETURN_IF_ERROR(AddPaths(depth, response));
    RETURN_IF_ERROR(AddTests(response));
    for (const Hit& hit : BestAside(FileRole::kDocument, kMaxDocuments)) {
      *response.add_documents() = Summarize(hit.node);
    }
    return response;
  }

 private:
  absl::Status DescribeEntry(size_t rank, bool with_source, v1::ExploreEntry& entry) const {
    const Node node = entries_[rank].node;
    *entry.mutable_node() = Describe(snapshot_, node);
    if (rank < kEntriesWithNeighbours) {
      AddNeighbours(node, EdgesInto(snapshot_, node, kCalls), &Edge::from,
                    *entry.mutable_callers());
      AddNeighbours(node, CallsOutOf(snapshot_, node), &Edge::to, *entry.mutable_callees());
    }
    const absl::StatusOr<Snapshot::Text> text = snapshot_.ReadText(node.file());
    if (!text.ok()) return absl::IsNotFound(text.status()) ? absl::OkStatus() : text.status();
    const TermWeights& weights = ranking_.term_weights();
    if (with_source) {
      for (auto& line : KeyPassages(node, **text, weights, MaxSourceLines(node, rank))) {
        *entry.add_lines() = std::move(line);
      }
    } else if (auto line = KeyLine(node, **text, weights)) {
      *entry.add_lines() = *std::move(line);
    }
    return absl::OkStatus();
  }

  void AddNeighbours(Node node, const std::vector<Edge>& edges, Node Edge::* end,
                     google::protobuf::RepeatedPtrField<v1::Node>& out) const {
    std::vector<Hit> neighbours;
    absl::flat_hash_set<Node> seen = {node};
    for (const Edge& edge : edges) {
      const Node other = edge.*end;
      if (edge.certainty == v1::CERTAINTY_RESOLVED && RoleOf(other) <= RoleOf(node) &&
          seen.insert(other).second) {
        neighbours.push_back({other, ranking_.ScoreOf(other)});
      }
    }
    SortHits(neighbours);
    for (const Hit& hit : First(neighbours, kMaxNeighbours)) *out.Add() = Summarize(hit.node);
  }

  // The shortest path from each of the best entries to each other one that it reaches directly.
  absl::StatusOr<std::vector<std::vector<Hop>>> FindLinks(uint32_t depth) const {
    absl::flat_hash_set<Node> ends;
    for (const Hit& hit : First(entries_, kEntriesOnPaths)) ends.insert(hit.node);
    std::vector<std::vector<Hop>> links;
    for (const Hit& start : First(entries_, kEntriesOnPaths)) {
      const auto calls_of = [&](Node node) {
        if (node != start.node && ends.contains(node)) return std::vector<Edge>();
        std::vector<Edge> calls = CallsOutOf(snapshot_, node);
        std::erase_if(calls, [&](const Edge& call) {
          return call.certainty != v1::CERTAINTY_RESOLVED && !ends.contains(call.to);
        });
        return calls;
      };
      ASSIGN_OR_RETURN(const Trail trail,
                       Walk({&start.node, 1}, {.depth = depth + 1, .max_hops = kMaxHopsPerEntry},
                            calls_of, call_));
      for (const size_t hop : trail.BestHops()) {
        if (ends.contains(trail.hops[hop].far)) links.push_back(trail.PathTo(hop));
      }
    }
    return links;
  }

  // Joins links end to end, starting with those of the best entries.
  absl::Status AddPaths(uint32_t depth, v1::ExploreResponse& response) const {
    ASSIGN_OR_RETURN(std::vector<std::vector<Hop>> links, FindLinks(depth));
    while (!links.empty() && std::cmp_less(response.paths_size(), kMaxPaths)) {
      std::vector<Hop> path = std::move(links[0]);
      links.erase(links.begin());
      for (auto link = links.begin(); link != links.end();) {
        const bool follows = link->front().near == path.back().far;
        const bool precedes = link->back().far == path.front().near;
        if (follows == precedes) {
          ++link;
          continue;
        }
        path.insert(follows ? path.end() : path.begin(), link->begin(), link->end());
        links.erase(link);
        link = links.begin();
      }
      v1::CallPath& out = *response.add_paths();
      *out.add_steps()->mutable_node() = Summarize(path[0].near);
      for (Hop& hop : path) {
        hop.possible = hop.edge.certainty != v1::CERTAINTY_RESOLVED;
        *out.add_steps() = ToRelation(Row::Of(hop));
      }
    }
    return absl::OkStatus();
  }

  std::vector<Hit> BestAside(FileRole role, size_t count) const {
    const float weakest = kWeakestAsideShare * std::min(entries_[0].score, 1.0F);
    std::vector<Hit> hits = ranking_.Best(
        count, [&](Node node) { return RoleOf(node) == role; }, 1, ranking_.LeastToReach(weakest));
    std::erase_if(hits, [&](const Hit& hit) {
      return hit.score < weakest || std::ranges::count(entries_, hit.node, &Hit::node) > 0;
    });
    return hits;
  }

  // A test counts for how well it matches the task, and for how closely it calls a good entry. One
  // that only matches has depth 0.
  absl::Status AddTests(v1::ExploreResponse& response) const {
    std::vector<Hit> tests = BestAside(FileRole::kTest, 5 * kMaxTests);
    absl::flat_hash_map<Node, Row> reaching;
    for (const Hit& entry : First(entries_, kEntriesWithTests)) {
      const WalkOptions options{Way::kBackward, kTestDepth, 1, kMaxHopsPerEntry};
      ASSIGN_OR_RETURN(const Trail trail,
                       Walk(
                           {&entry.node, 1}, options,
                           [&](Node node) { return EdgesInto(snapshot_, node, kUses); }, call_));
      for (const size_t index : trail.BestHops()) {
        const Hop& hop = trail.hops[index];
        if (!hop.far.is_test()) continue;
        const auto [row, is_new] = reaching.try_emplace(hop.far, Row::Of(hop));
        if (is_new) row->second.via = entry.node;
        const float nearness =
            0.3F * entry.score / entries_[0].score / static_cast<float>(hop.depth);
        tests.push_back({hop.far, ranking_.ScoreOf(hop.far) + nearness});
      }
    }
    for (Hit& test : tests) {
      if (IsTestSupport(test.node)) test.score /= 2;
    }
    SortHits(tests);
    absl::flat_hash_set<std::string_view> files;
    for (const auto [test, score] : tests) {
      if (files.size() == kMaxTests || score < tests[0].score / 2) break;
      if (!test.is_test() || !files.insert(test.path()).second) continue;
      const Row matching{.node = test, .site = test, .line = test.start_line(), .depth = 0};
      *response.add_tests() = ToRelation(reaching.try_emplace(test, matching).first->second);
    }
    return absl::OkStatus();
  }

  const Snapshot& snapshot_;
  const rpc::CallScope& call_;
  const Ranking& ranking_;
  const std::vector<Hit> entries_;
};

}  // namespace

absl::StatusOr<v1::ExploreResponse> Explore(const Snapshot& snapshot,
                                            const v1::ExploreRequest& request,
                                            const rpc::CallScope& call, const Models& models) {
  ASSIGN_OR_RETURN(const uint32_t depth, CheckDepth(request.depth(), kDefaultDepth));
  ASSIGN_OR_RETURN(const Query query, ParseQuery(request.task()));
  ASSIGN_OR_RETURN(const std::string scope, CleanScope(snapshot, request.scope()));
  const auto in_scope = [&](Node node) { return scope.empty() || node.path().starts_with(scope); };
  Fusion fusion(models, query, request.ranker());
  const Ranking ranking(snapshot, query, [&] { return fusion.Nearest(in_scope); });
  std::vector<Hit> entries = ChooseEntries(snapshot, query, ranking, in_scope);
  if (!ranking.is_name()) fusion.Rerank(entries);
  ASSIGN_OR_RETURN(v1::ExploreResponse response,
                   Explorer(snapshot, ranking, std::move(entries), call).Answer(request, depth));
  response.set_ranker(fusion.applied());
  return response;
}

}  // namespace codelore::graph
