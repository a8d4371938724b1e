#include "services/graph/history/stats.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/btree_map.h"

namespace codelore::graph {
namespace {

constexpr uint32_t kDefaultLimit = 1000;
constexpr uint32_t kMaxLimit = 100'000;

class Counter {
 public:
  Counter(const Snapshot& snapshot, uint32_t limit) : snapshot_(snapshot), limit_(limit) {}

  void AddFile(File file) {
    for (const std::string_view warning : file.warnings()) {
      Note(file, warning, *stats_.mutable_warnings());
      stats_.set_warnings_total(stats_.warnings_total() + 1);
    }
    if (file.skipped()) {
      Note(file, file.skip_reason(), *stats_.mutable_skipped());
      stats_.set_skipped_total(stats_.skipped_total() + 1);
      return;
    }
    const std::vector<Node> nodes = file.nodes();
    v1::StatsResponse::Language& language = languages_[file.language()];
    language.set_name(file.language());
    language.set_files(language.files() + 1);
    language.set_lines(language.lines() + file.loc());
    language.set_symbols(language.symbols() + nodes.size() - 1);
    for (const Node node : nodes) AddNode(node);
  }

  void AddNode(Node node) {
    ++nodes_[node.kind()];
    const std::vector<Edge> edges = snapshot_.Outgoing(node);
    for (const Edge& edge : edges) ++edges_[edge.kind];
    AddCallSites(edges);
    external_ += node.external_calls();
    unresolved_ +=
        std::ranges::count(snapshot_.UnresolvedFrom(node), false, &UnresolvedSite::guessed);
  }

  v1::StatsResponse Finish() && {
    stats_.set_files(nodes_[v1::NODE_KIND_FILE]);
    std::vector<v1::StatsResponse::Language> languages;
    for (auto& [name, language] : languages_) languages.push_back(std::move(language));
    std::ranges::stable_sort(languages, std::greater(), &v1::StatsResponse::Language::files);
    for (auto& language : languages) *stats_.add_languages() = std::move(language);
    ListCounts<v1::NodeKind>(nodes_, *stats_.mutable_nodes());
    ListCounts<v1::EdgeKind>(edges_, *stats_.mutable_edges());
    stats_.mutable_call_sites()->set_resolved(resolved_);
    stats_.mutable_call_sites()->set_possible(possible_);
    stats_.mutable_call_sites()->set_external(external_);
    stats_.mutable_call_sites()->set_unresolved(unresolved_);
    return std::move(stats_);
  }

 private:
  template <typename Kind>
  static void ListCounts(const auto& counts, auto& list) {
    for (size_t kind = 0; kind < counts.size(); ++kind) {
      if (counts[kind] == 0) continue;
      auto& entry = *list.Add();
      entry.set_kind(static_cast<Kind>(kind));
      entry.set_count(counts[kind]);
    }
  }

  void Note(File file, std::string_view text,
            google::protobuf::RepeatedPtrField<v1::StatsResponse::FileNote>& notes) const {
    if (std::cmp_greater_equal(notes.size(), limit_)) return;
    v1::StatsResponse::FileNote& note = *notes.Add();
    note.set_path(file.path());
    note.set_note(text);
  }

  // The edges of one site are adjacent. It is resolved if any of them is.
  void AddCallSites(const std::vector<Edge>& edges) {
    for (size_t i = 0; i < edges.size();) {
      const std::pair site(edges[i].line, edges[i].column);
      bool is_call = false;
      bool is_resolved = false;
      for (; i < edges.size() && std::pair(edges[i].line, edges[i].column) == site; ++i) {
        if (edges[i].kind != v1::EDGE_KIND_CALLS) continue;
        is_call = true;
        is_resolved |= edges[i].certainty == v1::CERTAINTY_RESOLVED;
      }
      if (is_call) ++(is_resolved ? resolved_ : possible_);
    }
  }

  const Snapshot& snapshot_;
  const uint32_t limit_;
  v1::StatsResponse stats_;
  absl::btree_map<std::string_view, v1::StatsResponse::Language> languages_;
  std::array<uint32_t, v1::NodeKind_ARRAYSIZE> nodes_ = {};
  std::array<uint32_t, v1::EdgeKind_ARRAYSIZE> edges_ = {};
  uint32_t resolved_ = 0, possible_ = 0, external_ = 0, unresolved_ = 0;
};

}  // namespace

v1::StatsResponse CountSnapshot(const Snapshot& snapshot, uint32_t limit) {
  Counter counter(snapshot, limit == 0 ? kDefaultLimit : std::min(limit, kMaxLimit));
  for (const File file : snapshot.Files()) counter.AddFile(file);
  for (const Node package : snapshot.Packages()) counter.AddNode(package);
  return std::move(counter).Finish();
}

}  // namespace codelore::graph
