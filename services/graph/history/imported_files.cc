#include "services/graph/history/imported_files.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "lib/hash/hash.h"

namespace codelore::graph {
namespace {

// Codelore's own ids come back as they were, so that they match those of indexed snapshots.
uint64_t NumberOf(std::string_view id) {
  uint64_t number = 0;
  const bool is_own = absl::SimpleHexAtoi(id, &number) && number != 0 &&
                      id == absl::StrCat(absl::Hex(number, absl::kZeroPad16));
  return is_own ? number : Hash64(id) | 1;
}

class FileMaker {
 public:
  void AddNode(const v1::ExportedNode& node) {
    if (node.symbol().kind() == v1::NODE_KIND_PACKAGE) return AddPackage(node);
    if (files_.empty() || files_.back().path() != node.file_path()) StartFile(node);
    v1::FileGraph& file = files_.back();
    places_[node.id()] = {files_.size() - 1, file.symbols_size()};
    v1::Symbol& symbol = *file.add_symbols() = node.symbol();
    symbol.set_id(NumberOf(node.id()));
    symbol.set_parent(file.symbols_size() == 1 ? 0 : file.symbols(0).id());
    if (symbol.qualified_name().empty()) symbol.set_qualified_name(symbol.name());
  }

  void AddEdge(const v1::ExportedEdge& edge) {
    const bool contains = edge.kind() == v1::EDGE_KIND_CONTAINS;
    const auto place = places_.find(contains ? edge.to() : edge.from());
    if (place == places_.end()) return;
    v1::FileGraph& file = files_[place->second.file];
    if (contains) return SetParent(*file.mutable_symbols(place->second.symbol), edge.from());
    v1::Link& link = *file.add_links();
    link.set_kind(edge.kind());
    link.set_from(place->second.symbol);
    link.set_to(NumberOf(edge.to()));
    link.set_line(edge.line());
    // An export has no columns, and two calls on one line must stay two.
    link.set_column(file.links_size());
    link.set_certainty(edge.certainty());
    if (edge.certainty() != v1::CERTAINTY_UNSPECIFIED) return;
    link.set_certainty(edge.kind() == v1::EDGE_KIND_CALLS ? v1::CERTAINTY_POSSIBLE
                                                          : v1::CERTAINTY_RESOLVED);
  }

  std::vector<v1::FileGraph> Finish() && { return std::move(files_); }

 private:
  struct Place {
    size_t file;
    int symbol;
  };

  void StartFile(const v1::ExportedNode& first) {
    v1::FileGraph& file = files_.emplace_back();
    file.set_path(first.file_path());
    file.set_language(first.language());
    file.set_loc(first.loc());
    if (first.symbol().kind() == v1::NODE_KIND_FILE) return;
    v1::Symbol& own = *file.add_symbols();
    own.set_id(Hash64(file.path(), /*seed=*/1) | 1);
    own.set_kind(v1::NODE_KIND_FILE);
    own.set_name(file.path().substr(file.path().rfind('/') + 1));
    own.set_qualified_name(file.path());
    own.set_start_line(1);
    own.set_end_line(1);
  }

  // Any file's mention makes the package's node.
  void AddPackage(const v1::ExportedNode& node) {
    if (files_.empty()) return;
    v1::PackageMention& mention = *files_.front().add_packages();
    mention.set_id(NumberOf(node.id()));
    mention.set_name(node.symbol().name());
    mention.set_ecosystem(node.ecosystem());
    mention.set_declared_version(node.declared_version());
    mention.set_locked_version(node.locked_version());
  }

  // Code that walks up from a symbol relies on reaching a file, so an edge that would close a
  // circle is left out, and so is one that nests deeper than any program does.
  void SetParent(v1::Symbol& child, std::string_view parent) {
    constexpr int kMaxNesting = 1000;
    if (child.kind() == v1::NODE_KIND_FILE || !places_.contains(parent)) return;
    uint64_t ancestor = NumberOf(parent);
    for (int depth = 0; ancestor != 0; ++depth) {
      if (ancestor == child.id() || depth == kMaxNesting) return;
      const auto next = parents_.find(ancestor);
      ancestor = next == parents_.end() ? 0 : next->second;
    }
    child.set_parent(parents_[child.id()] = NumberOf(parent));
  }

  std::vector<v1::FileGraph> files_;
  absl::flat_hash_map<std::string_view, Place> places_;
  absl::flat_hash_map<uint64_t, uint64_t> parents_;
};

}  // namespace

std::vector<v1::FileGraph> ToFileGraphs(std::span<const v1::ExportedNode> nodes,
                                        std::span<const v1::ExportedEdge> edges) {
  FileMaker maker;
  for (const v1::ExportedNode& node : nodes) maker.AddNode(node);
  for (const v1::ExportedEdge& edge : edges) maker.AddEdge(edge);
  return std::move(maker).Finish();
}

}  // namespace codelore::graph
