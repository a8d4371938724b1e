#include "services/graph/selection/import_arcs.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/strip.h"
#include "lib/files/paths.h"

namespace codelore::graph::selection {
namespace {

class ImportReader {
 public:
  ImportReader(const Layout& layout, const NameIndex& index, const FileUses& uses, FileArcs& arcs)
      : layout_(layout), index_(index), uses_(uses), arcs_(arcs) {}

  void Read() && {
    for (const Node package : layout_.snapshot().Packages()) ReadDependency(package);
    for (const FileNumber file : layout_.all()) {
      if (layout_.info(file).Governs()) ReadSettings(file);
    }
    for (const FileNumber file : layout_.all()) {
      for (const std::string& specifier : layout_.clues(file).specifiers) {
        AddSpecifier(file, specifier);
      }
    }
  }

 private:
  struct Alias {
    std::string_view scope;
    std::string_view name;
    std::string target;
  };

  void Add(FileNumber file, FileNumber target) {
    arcs_.Add(file, v1::DEPENDENCE_IMPORTS, target);
    arcs_.Explain(target);
  }

  void AddAllSource(FileNumber file, std::string_view folder) {
    arcs_.Add(file, v1::DEPENDENCE_MAY_LOAD, arcs_.Group("source", folder, [&](FileNumber each) {
      return layout_.info(each).IsSource();
    }));
  }

  // A Python module of the project passes for a dependency if only sys.path leads to it.
  void ReadDependency(Node package) {
    const Snapshot& snapshot = layout_.snapshot();
    if (snapshot.CountLinksTo(package, {v1::EDGE_KIND_DEPENDS_ON}) > 0) {
      dependencies_.insert(package.name());
    }
    const std::span<const FileNumber> modules = index_.Modules(package.name());
    if (modules.empty()) return;
    for (const Edge& import : snapshot.Incoming(package, {v1::EDGE_KIND_IMPORTS})) {
      const FileNumber file = *layout_.Find(import.from.path());
      if (!layout_.info(file).IsCode() || layout_.info(file).family != Family::kPython) continue;
      for (const FileNumber module : modules) {
        if (layout_.info(module).among_tests && !layout_.info(file).among_tests) continue;
        Add(file, module);
        const std::string_view path = layout_.path(module);
        if (FileNameOf(path) == "__init__.py") AddAllSource(file, FolderOf(path));
      }
    }
  }

  void ReadSettings(FileNumber config) {
    const Clues& clues = layout_.clues(config);
    const std::string_view folder = FolderOf(layout_.path(config));
    if (layout_.info(config).family == Family::kJavaScript && !clues.scope.empty()) {
      own_packages_[clues.scope].push_back(folder);
    }
    for (const Clues::Alias& alias : clues.aliases) {
      const std::string_view target = absl::StripSuffix(alias.target, "$1");
      aliases_.push_back({folder, absl::StripSuffix(absl::StripSuffix(alias.name, "$"), "/"),
                          ResolveWithinRoot(folder, absl::StripPrefix(target, "<rootDir>"))});
    }
  }

  void AddSpecifier(FileNumber file, std::string_view specifier) {
    if (specifier.starts_with('.')) {
      const auto target = index_.Script(ResolveWithinRoot(FolderOf(layout_.path(file)), specifier));
      if (target) Add(file, *target);
      return;
    }
    if (specifier.starts_with("node:") || AddAliased(file, specifier)) return;
    const size_t slash = specifier.find('/');
    const bool has_scope = specifier.starts_with('@') && slash != std::string_view::npos;
    const std::string_view package =
        specifier.substr(0, has_scope ? specifier.find('/', slash + 1) : slash);
    if (const auto own = own_packages_.find(package); own != own_packages_.end()) {
      return AddOwnPackage(file, own->second);
    }
    if (slash != std::string_view::npos && !dependencies_.contains(package)) {
      AddByTail(file, specifier.substr(slash + 1));
    }
  }

  bool AddAliased(FileNumber file, std::string_view specifier) {
    bool is_found = false;
    for (const Alias& alias : aliases_) {
      if (!IsWithin(layout_.path(file), alias.scope) || !IsWithin(specifier, alias.name)) continue;
      const auto target =
          index_.Script(ResolveWithinRoot(alias.target, specifier.substr(alias.name.size())));
      if (target) Add(file, *target);
      is_found |= target.has_value();
    }
    return is_found;
  }

  // Its entry point may be build output that no config traces back to its source.
  void AddOwnPackage(FileNumber file, const std::vector<std::string_view>& folders) {
    for (const std::string_view folder : folders) {
      const auto is_inside = [&](FileNumber each) {
        return layout_.info(each).IsSource() && IsWithin(layout_.path(each), folder);
      };
      if (std::ranges::any_of(uses_.imports[file], is_inside)) return;
    }
    for (const std::string_view folder : folders) AddAllSource(file, folder);
  }

  // An alias that a config computes is taken to stand for some folder, and best for one nearby.
  void AddByTail(FileNumber file, std::string_view tail) {
    const std::vector<FileNumber> targets = index_.ScriptsEndingIn(tail);
    if (std::ranges::find_first_of(targets, uses_.imports[file]) != targets.end()) return;
    const std::string_view package = layout_.PackageOf(file);
    const auto is_near = [&](FileNumber each) { return IsWithin(layout_.path(each), package); };
    const bool any_near = std::ranges::any_of(targets, is_near);
    for (const FileNumber target : targets) {
      if (is_near(target) || !any_near) Add(file, target);
    }
  }

  const Layout& layout_;
  const NameIndex& index_;
  const FileUses& uses_;
  FileArcs& arcs_;

  absl::flat_hash_set<std::string_view> dependencies_;
  absl::flat_hash_map<std::string_view, std::vector<std::string_view>> own_packages_;
  std::vector<Alias> aliases_;
};

}  // namespace

void AddImportArcs(const Layout& layout, const NameIndex& index, const FileUses& uses,
                   FileArcs& arcs) {
  ImportReader(layout, index, uses, arcs).Read();
}

}  // namespace codelore::graph::selection
