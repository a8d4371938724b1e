#include "services/graph/selection/path_arcs.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "lib/files/paths.h"

namespace codelore::graph::selection {
namespace {

class PathReader {
 public:
  PathReader(const Layout& layout, const NameIndex& index, FileNumber file, FileArcs& arcs)
      : layout_(layout),
        index_(index),
        file_(file),
        path_(layout.path(file)),
        info_(layout.info(file)),
        clues_(*info_.clues),
        arcs_(arcs) {}

  bool Read() && {
    for (const std::string& name : clues_.names) AddFiles(name);
    if (!info_.IsCode()) return false;
    for (const std::string& name : clues_.names) AddFolders(name);
    if (!names_folder_) AddOwnFolder();
    return loads_folder_;
  }

 private:
  bool RunsCode() const {
    return clues_.Has(Habit::kLoadsByName) || clues_.Has(Habit::kComputesImports) ||
           clues_.Has(Habit::kStartsPrograms) || clues_.Has(Habit::kListsFolders);
  }

  // Much code has the name of a source file in a message, and reads no such file.
  bool MayRead(FileNumber target, std::string_view written) const {
    const FileInfo& info = layout_.info(target);
    if (info_.Governs()) {
      return !info.IsCode() && info.kind != Kind::kManifest && EndingOf(written) == ".json" &&
             info.kind != Kind::kDocument && FileNameOf(path_) != "package.json";
    }
    if (!info.IsCode()) return absl::StrContains(written, '.') || info_.IsCode();
    if (info.is_test && info.among_tests) return false;
    if (!info_.IsCode()) return RunsCode();
    return RunsCode() || written.starts_with('.') || info.family != info_.family ||
           (info_.among_tests && (info.among_tests || absl::StrContains(written, '/')));
  }

  void AddFiles(std::string_view written) {
    for (const FileNumber target : index_.Files(written, path_)) {
      if (target == file_ || !MayRead(target, written)) continue;
      arcs_.Add(file_, v1::DEPENDENCE_NAMES, target);
      arcs_.Explain(target);
      named_files_.push_back(layout_.path(target));
    }
  }

  // A lone word names a folder only near the file, or beside a word for the folder around it.
  bool IsPlausible(std::string_view folder, std::string_view written) const {
    if (absl::StrContains(ResolveWithinRoot("", written), '/')) return true;
    const bool is_for_tests = IsInTestFolder(ResolveWithinRoot(folder, "_"));
    if (is_for_tests && info_.among_tests && IsWithin(folder, layout_.PackageOf(file_)))
      return true;
    if (IsWithin(folder, FolderOf(path_))) return true;
    // Source names the package around it for loggers, versions and resources.
    if (info_.IsSource() && IsWithin(path_, folder) && !absl::StrContains(written, '/'))
      return false;
    const std::string_view outer = FileNameOf(FolderOf(folder));
    return IsWithin(path_, FolderOf(folder)) ||
           (outer != FileNameOf(folder) &&
            std::ranges::binary_search(clues_.names, outer, std::less<>()));
  }

  // As in `folder / "data" / "orders.sql"`, where the folder is only the way to one file.
  bool OnlyLeadsToNamedFiles(std::string_view folder) const {
    return !clues_.Has(Habit::kListsFolders) && !clues_.Has(Habit::kComputesFileNames) &&
           !clues_.Has(Habit::kComputesImports) &&
           std::ranges::any_of(named_files_, [&](auto named) { return IsWithin(named, folder); });
  }

  void AddFolders(std::string_view written) {
    const size_t star = written.find('*');
    const std::string_view fixed = written.substr(0, star);
    std::vector<std::string_view> folders;
    if (star == std::string_view::npos) folders = index_.Folders(written);
    // The last part may be the start of a name, as in "cases/input_" + number.
    if (folders.empty() && absl::StrContains(fixed, '/') &&
        (star != std::string_view::npos || written.ends_with('_') || written.ends_with('-'))) {
      folders = index_.Folders(FolderOf(fixed));
    }
    if (folders.empty() && star == 0) folders = index_.Folders(FolderOf(written));
    // A relative path that leads to a folder means no other.
    if (written.starts_with('.') && folders.size() > 1) {
      const std::string beside = ResolveWithinRoot(FolderOf(path_), fixed);
      const auto is_other = [&](std::string_view folder) { return !IsWithin(beside, folder); };
      if (!std::ranges::all_of(folders, is_other)) std::erase_if(folders, is_other);
    }
    for (const std::string_view folder : folders) {
      if (!IsPlausible(folder, written)) continue;
      names_folder_ = true;
      if (!OnlyLeadsToNamedFiles(folder)) AddFolder(folder, written);
    }
  }

  void AddFolder(std::string_view folder, std::string_view written) {
    const Vertex source = arcs_.Group(
        "source", folder, [&](FileNumber file) { return layout_.info(file).IsSource(); });
    const bool has_tests = !layout_.TestsUnder(folder).empty();
    // A folder of code is named for many reasons, so its data may have other readers.
    const bool is_for_data = source == kNoVertex && !has_tests;
    const bool is_all_read =
        is_for_data && (info_.among_tests || RunsCode() || absl::StrContains(written, '/') ||
                        IsWithin(path_, FolderOf(folder)));
    if (source != kNoVertex && !RunsCode() && !clues_.Has(Habit::kComputesFileNames) &&
        !absl::StrContains(written, '/')) {
      return;
    }
    arcs_.Add(file_, v1::DEPENDENCE_NAMES,
              arcs_.Group(is_all_read ? "input" : "data", folder, [&](FileNumber file) {
                const FileInfo& info = layout_.info(file);
                if (is_all_read) arcs_.Explain(file);
                return is_all_read || info.kind == Kind::kData ||
                       (info.among_tests && IsInFixtureFolder(layout_.path(file)));
              }));
    // A program that is started is named more closely than by a folder around the test.
    const bool may_load = clues_.Has(Habit::kLoadsByName) || clues_.Has(Habit::kComputesImports) ||
                          clues_.Has(Habit::kListsFolders) ||
                          (clues_.Has(Habit::kStartsPrograms) && absl::StrContains(written, '/'));
    if (may_load && source != kNoVertex) {
      arcs_.Add(file_, v1::DEPENDENCE_MAY_LOAD, source);
      loads_folder_ = true;
    }
  }

  // With no folder named, a pattern such as "*.json" is taken to mean the file's own.
  void AddOwnFolder() {
    const auto add = [&](std::string_view ending, bool with_code) {
      arcs_.Add(file_, v1::DEPENDENCE_NAMES,
                arcs_.Group(absl::StrCat(with_code ? "any " : "data ", ending), FolderOf(path_),
                            [&](FileNumber file) {
                              const FileInfo& info = layout_.info(file);
                              return (info.kind == Kind::kData || (with_code && !info.is_test)) &&
                                     layout_.path(file).ends_with(ending);
                            }));
    };
    bool has_pattern = false;
    for (const std::string_view name : clues_.names) {
      const std::string_view ending = EndingOf(name);
      if (ending.size() < 2 || absl::StrContains(ending, '*')) continue;
      if (ending != name && !absl::StrContains(name, '*')) continue;
      add(ending, clues_.Has(Habit::kListsFolders) && name != ending);
      has_pattern = true;
    }
    if (!has_pattern && clues_.Has(Habit::kListsFolders)) add("", /*with_code=*/false);
  }

  const Layout& layout_;
  const NameIndex& index_;
  const FileNumber file_;
  const std::string_view path_;
  const FileInfo& info_;
  const Clues& clues_;
  FileArcs& arcs_;

  std::vector<std::string_view> named_files_;
  bool names_folder_ = false;
  bool loads_folder_ = false;
};

}  // namespace

bool AddPathArcs(const Layout& layout, const NameIndex& index, FileNumber file, FileArcs& arcs) {
  return PathReader(layout, index, file, arcs).Read();
}

}  // namespace codelore::graph::selection
