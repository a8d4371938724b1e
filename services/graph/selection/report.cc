#include "services/graph/selection/report.h"

#include <algorithm>
#include <map>
#include <queue>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/files/paths.h"

namespace codelore::graph::selection {
namespace {

// Starting a test file takes about as long as running this many lines of it.
constexpr uint64_t kLinesToStart = 100;

std::string_view UnitOf(const Layout& layout, FileNumber test) {
  if (layout.info(test).family == Family::kGo) return FolderOf(layout.path(test));
  if (layout.info(test).family == Family::kRust) return layout.PackageOf(test);
  return layout.path(test);
}

void AddClasses(const Layout& layout, FileNumber file, v1::SelectedTest& test) {
  const std::string& scope = layout.clues(file).scope;
  const auto add = [&](std::string_view name) {
    test.add_classes(absl::StrCat(scope, scope.empty() ? "" : ".", name));
  };
  const File source = layout.file(file);
  for (const Node node : source.skipped() ? std::vector<Node>() : source.nodes()) {
    if (node.kind() == v1::NODE_KIND_CLASS && node.parent_id() == source.node().id()) {
      add(node.name());
    }
  }
  if (test.classes().empty()) add(StemOf(source.path()));
}

}  // namespace

std::vector<bool> InShard(const Layout& layout, std::span<const FileNumber> tests,
                          const v1::Shard& shard) {
  std::vector<bool> inside(tests.size(), shard.count() <= 1);
  if (shard.count() <= 1) return inside;
  struct Unit {
    uint64_t lines = 0;
    std::vector<size_t> places;
  };
  std::map<std::string_view, Unit> by_path;
  for (size_t place = 0; place < tests.size(); ++place) {
    Unit& unit = by_path[UnitOf(layout, tests[place])];
    unit.lines += kLinesToStart + layout.file(tests[place]).loc();
    unit.places.push_back(place);
  }
  std::vector<const Unit*> units;
  units.reserve(by_path.size());
  for (const auto& [path, unit] : by_path) units.push_back(&unit);
  std::ranges::stable_sort(units, std::greater(), &Unit::lines);
  // The largest unit left goes to the shard with the fewest lines.
  using Load = std::pair<uint64_t, uint32_t>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (uint32_t index = 1; index <= shard.count(); ++index) loads.emplace(0, index);
  for (const Unit* unit : units) {
    const auto [lines, index] = loads.top();
    loads.pop();
    loads.emplace(lines + unit->lines, index);
    for (const size_t place : unit->places) inside[place] = index == shard.index();
  }
  return inside;
}

void DescribeTest(const Layout& layout, FileNumber file, v1::SelectedTest& test) {
  const std::string_view path = layout.path(file);
  const Family family = layout.info(file).family;
  test.set_path(path);
  test.set_language(layout.file(file).language());
  test.set_package_path(layout.PackageOf(file));
  if (family == Family::kJvm || family == Family::kDotNet || family == Family::kPhp) {
    AddClasses(layout, file, test);
  }
  if (family == Family::kRust) {
    if (const auto manifest = layout.Find(ResolveWithinRoot(test.package_path(), "Cargo.toml"))) {
      test.set_package_name(layout.clues(*manifest).scope);
    }
  }
  if (const auto package = layout.BazelPackageOf(path)) {
    test.set_bazel_package(absl::StrCat("//", *package));
  }
}

void ListUnreached(const Project& project, std::span<const Seed> edited, v1::Selection& selection) {
  for (const Seed& seed : edited) {
    const FileNumber file = project.FileOf(seed.vertex);
    const bool is_tested =
        project.map().is_symbol_tested[seed.vertex] && project.map().is_file_tested[file];
    if (seed.cost > 0 || is_tested || !project.info(file).IsSource()) continue;
    const Node node = project.NodeOf(seed.vertex, file);
    if (node.kind() == v1::NODE_KIND_FILE || node.kind() == v1::NODE_KIND_VARIABLE) continue;
    selection.set_unreached_total(selection.unreached_total() + 1);
    if (selection.unreached_size() == kMostListed) continue;
    v1::UnreachedSymbol& symbol = *selection.add_unreached();
    symbol.set_path(node.path());
    symbol.set_symbol(node.qualified_name());
    symbol.set_line(node.start_line());
  }
}

}  // namespace codelore::graph::selection
