#include "services/graph/selection/named_arcs.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "lib/files/paths.h"
#include "re2/re2.h"
#include "services/graph/selection/import_arcs.h"
#include "services/graph/selection/name_index.h"
#include "services/graph/selection/path_arcs.h"

namespace codelore::graph::selection {
namespace {

bool IsPackageFile(std::string_view path) { return FileNameOf(path) == "__init__.py"; }

class NameReader {
 public:
  NameReader(const Layout& layout, const FileUses& uses, FileArcs& arcs)
      : layout_(layout), uses_(uses), arcs_(arcs), index_(layout) {}

  void Read() {
    AddImportArcs(layout_, index_, uses_, arcs_);
    for (const FileNumber file : layout_.all()) {
      if (layout_.info(file).Governs()) ReadSettings(file);
    }
    for (const FileNumber file : layout_.all()) {
      const FileInfo& info = layout_.info(file);
      bool names_code = AddPathArcs(layout_, index_, file, arcs_);
      if (info.Governs()) continue;
      for (const std::string& name : info.clues->names) names_code |= AddModules(file, name);
      if (info.clues->Has(Habit::kStartsPrograms)) AddCommands(file);
      if (info.IsCode()) AddUnnamedModules(file, names_code);
    }
  }

 private:
  // A setting's word is a path from its file, or a module.
  std::vector<FileNumber> FilesOfSetting(FileNumber config, std::string_view word) const {
    const std::string_view folder = FolderOf(layout_.path(config));
    if (layout_.info(config).family == Family::kPython) {
      const std::span<const FileNumber> modules = index_.Modules(word);
      return {modules.begin(), modules.end()};
    }
    // What is started or required from build output is judged by its source.
    const std::string path = ResolveWithinRoot("", word);
    for (const std::string& candidate :
         {std::string(word), "spec/" + path,
          "src" + path.substr(std::min(path.find('/'), path.size()))}) {
      if (candidate == "src") continue;
      if (const auto file = index_.Script(ResolveWithinRoot(folder, candidate))) return {*file};
    }
    return {};
  }

  void ReadSettings(FileNumber config) {
    const Clues& clues = layout_.clues(config);
    const std::string_view folder = FolderOf(layout_.path(config));
    for (const std::string& word : clues.set_up) {
      for (const FileNumber file : FilesOfSetting(config, word)) {
        for (const FileNumber test : layout_.TestsUnder(folder)) {
          if (layout_.info(test).family != layout_.info(config).family) continue;
          arcs_.Add(test, v1::DEPENDENCE_SET_UP_BY, file);
        }
      }
    }
    for (const Clues::Alias& command : clues.commands) {
      for (const FileNumber file : FilesOfSetting(config, command.target)) {
        commands_[command.name].push_back(file);
      }
    }
    for (const std::string& word : clues.entry_points) {
      for (const FileNumber file : FilesOfSetting(config, word)) entry_points_.insert(file);
    }
  }

  void AddAllModules(FileNumber file, std::string_view folder) {
    arcs_.Add(file, v1::DEPENDENCE_MAY_LOAD, arcs_.Group("modules", folder, [&](FileNumber other) {
      const FileInfo& info = layout_.info(other);
      return info.IsCode() && !(info.is_test && info.among_tests);
    }));
  }

  // "shop.backends.sql", "shop.cli:main", "shop.backends.*" or "com.shop.Driver". Tells whether the
  // string names a package whose modules may be loaded.
  bool AddModules(FileNumber file, std::string_view written) {
    const FileInfo& info = layout_.info(file);
    if (info.IsCode() && (info.family == Family::kJavaScript || info.family == Family::kGo)) {
      return false;
    }
    const bool loads = info.clues->Has(Habit::kLoadsByName);
    const bool starts = info.clues->Has(Habit::kStartsPrograms);
    const bool is_dotted =
        written.find_first_of(info.family == Family::kPhp ? "/" : ".:") != written.npos;
    if (!is_dotted && !loads && !starts) return false;
    if (written.starts_with('.') && loads) return AddRelativeModule(file, written);
    std::string dotted = absl::StrReplaceAll(written.substr(0, written.find('*')), {{":", "."}});
    if (info.family == Family::kPhp)
      dotted = absl::StrReplaceAll(ResolveWithinRoot("", dotted), {{"/", "."}});
    // Whether the string is all of a module's name, or all that is known of it.
    bool is_whole = true;
    std::string_view name = dotted;
    if (absl::StrContains(written, '*') || name.ends_with('.')) {
      if (!absl::StrContains(name, '.')) return false;
      name = name.substr(0, name.rfind('.'));
      if (!absl::StrContains(name, '.') && !loads) return false;
    }
    while (index_.Modules(name).empty()) {
      if (is_whole && loads && AddNamespacePackage(file, name)) return true;
      if (!absl::StrContains(name, '.')) return false;
      name = name.substr(0, name.rfind('.'));
      is_whole = false;
    }
    // As in "settings.json" or "shop.example".
    const bool is_doubtful =
        !is_whole && !absl::StrContains(name, '.') && !absl::StrContains(written, ':') && !loads;
    bool names_package = false;
    for (const FileNumber module : index_.Modules(name)) {
      const std::string_view path = layout_.path(module);
      if (layout_.info(module).is_test && layout_.info(module).among_tests) continue;
      if (is_doubtful && (!info.IsCode() || !index_.Files(written, layout_.path(file)).empty())) {
        continue;
      }
      arcs_.Add(file, v1::DEPENDENCE_NAMES, module);
      if (!IsPackageFile(path) || !is_whole) continue;
      if (const auto program = layout_.Find(ResolveWithinRoot(FolderOf(path), "__main__.py"));
          program && starts) {
        arcs_.Add(file, v1::DEPENDENCE_MAY_LOAD, *program);
      }
      // Code names the package around it for loggers, versions and resources.
      const bool is_prefix = name != written;
      if ((!is_dotted && !loads) || (!is_prefix && IsWithin(layout_.path(file), FolderOf(path)))) {
        continue;
      }
      AddAllModules(file, FolderOf(path));
      names_package = true;
    }
    return names_package;
  }

  bool AddNamespacePackage(FileNumber file, std::string_view name) {
    if (!absl::StrContains(name, '.') &&
        std::ranges::none_of(layout_.clues(file).names, [&](std::string_view each) {
          return absl::ConsumePrefix(&each, name) && each.starts_with('.');
        })) {
      return false;
    }
    const auto folders = index_.Folders(absl::StrReplaceAll(name, {{".", "/"}}));
    for (const std::string_view folder : folders) AddAllModules(file, folder);
    return !folders.empty();
  }

  bool AddRelativeModule(FileNumber file, std::string_view written) {
    std::string_view folder = layout_.path(file);
    while (absl::ConsumePrefix(&written, ".")) folder = FolderOf(folder);
    const std::string path = ResolveWithinRoot(
        folder, absl::StrReplaceAll(written.substr(0, written.find('*')), {{".", "/"}}));
    if (const auto module = layout_.Find(path + ".py")) {
      arcs_.Add(file, v1::DEPENDENCE_NAMES, *module);
      return false;
    }
    AddAllModules(file, path);
    return !layout_.Under(path).empty();
  }

  void AddCommands(FileNumber file) {
    for (const std::string& name : layout_.clues(file).names) {
      if (const auto command = commands_.find(name); command != commands_.end()) {
        for (const FileNumber program : command->second) {
          arcs_.Add(file, v1::DEPENDENCE_MAY_LOAD, program);
        }
      }
      if (layout_.info(file).family != Family::kJavaScript || !absl::StrContains(name, '/'))
        continue;
      const std::string output = absl::StrCat("/", ResolveWithinRoot("", name));
      const std::string source = absl::StrReplaceAll(
          output, {{"/dist/", "/src/"}, {"/build/", "/src/"}, {"/lib/", "/src/"}});
      if (source == output) continue;
      for (const FileNumber program : index_.ScriptsEndingIn(source.substr(1))) {
        arcs_.Add(file, v1::DEPENDENCE_MAY_LOAD, program);
      }
    }
  }

  void AddUnnamedModules(FileNumber file, bool names_code) {
    const FileInfo& info = layout_.info(file);
    const std::string_view folder = FolderOf(layout_.path(file));
    const bool walks = info.clues->Has(Habit::kWalksPackages);
    if (info.clues->Has(Habit::kLoadsNeighbours) || (walks && !names_code)) {
      AddAllModules(file, folder);
    }
    const bool computes = info.clues->Has(Habit::kComputesImports);
    if (walks || info.clues->Has(Habit::kLoadsNeighbours)) {
      for (const FileNumber package : uses_.imports[file]) {
        const std::string_view path = layout_.path(package);
        if (IsPackageFile(path) && !IsWithin(folder, FolderOf(path)))
          AddAllModules(file, FolderOf(path));
      }
    }
    if (computes && !names_code) AddPlugIns(file);
  }

  // The name comes from outside. A module that no source imports may be there to be loaded so.
  void AddPlugIns(FileNumber loader) {
    const Family family = layout_.info(loader).family;
    const auto is_loose = [&](FileNumber file) {
      const std::string_view path = layout_.path(file);
      return layout_.info(file).IsSource() && layout_.info(file).family == family &&
             !uses_.by_source[file] && SideFolderOf(path).empty() &&
             FolderOf(path) != layout_.PackageOf(file) && !FileNameOf(path).starts_with("__");
    };
    const auto is_plug_in = [&](FileNumber file) {
      static const LazyRE2 kFolders = {"(^|/)(plugins?|extensions|addons)/"};
      return is_loose(file) && RE2::PartialMatch(layout_.path(file), *kFolders);
    };
    if (layout_.clues(loader).Has(Habit::kReadsVersion)) {
      arcs_.Add(loader, v1::DEPENDENCE_MAY_LOAD,
                arcs_.Group("entry points", "",
                            [&](FileNumber file) { return entry_points_.contains(file); }));
    }
    const int sort = static_cast<int>(family);
    arcs_.Add(loader, v1::DEPENDENCE_MAY_LOAD,
              arcs_.Group(absl::StrCat("loose ", sort), FolderOf(layout_.path(loader)), is_loose));
    arcs_.Add(loader, v1::DEPENDENCE_MAY_LOAD,
              arcs_.Group(absl::StrCat("plug-ins ", sort), layout_.PackageOf(loader), is_plug_in));
  }

  const Layout& layout_;
  const FileUses& uses_;
  FileArcs& arcs_;
  const NameIndex index_;

  absl::flat_hash_map<std::string_view, std::vector<FileNumber>> commands_;
  absl::flat_hash_set<FileNumber> entry_points_;
};

}  // namespace

void AddNamedArcs(const Layout& layout, const FileUses& uses, FileArcs& arcs) {
  NameReader(layout, uses, arcs).Read();
}

}  // namespace codelore::graph::selection
