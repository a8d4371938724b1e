#include "services/graph/selection/name_index.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "lib/files/paths.h"

namespace codelore::graph::selection {
namespace {

constexpr std::string_view kScriptEndings[] = {"",     ".ts",  ".tsx", ".js",    ".jsx",
                                               ".mjs", ".cjs", ".mts", ".cts",   ".json",
                                               ".vue", ".rb",  ".php", ".svelte"};

template <typename Map>
std::span<const typename Map::mapped_type::value_type> Lookup(const Map& map,
                                                              std::string_view key) {
  const auto found = map.find(key);
  if (found == map.end()) return {};
  return found->second;
}

// What follows the last part that is computed.
std::string FixedTail(std::string_view written) {
  const size_t star = written.rfind('*');
  if (star != std::string_view::npos) {
    written.remove_prefix(std::min(written.find('/', star), written.size()));
  }
  return ResolveWithinRoot("", written);
}

}  // namespace

NameIndex::NameIndex(const Layout& layout) : layout_(layout) {
  absl::flat_hash_set<std::string_view> seen;
  for (const FileNumber file : layout.all()) {
    const std::string_view path = layout.path(file);
    files_[FileNameOf(path)].push_back(file);
    for (std::string_view folder = FolderOf(path); !folder.empty() && seen.insert(folder).second;
         folder = FolderOf(folder)) {
      folders_[FileNameOf(folder)].push_back(folder);
    }
    if (layout.info(file).IsCode()) AddModule(file);
  }
}

void NameIndex::AddModule(FileNumber file) {
  const std::string_view path = layout_.path(file);
  if (!layout_.clues(file).scope.empty()) {
    modules_[absl::StrCat(layout_.clues(file).scope, ".", StemOf(path))].push_back(file);
  }
  if (EndingOf(path) != ".py") return;
  const std::string_view module =
      StemOf(path) == "__init__" ? FolderOf(path) : absl::StripSuffix(path, ".py");
  // Any folder that is no package may be on the module path.
  for (const std::string_view root : FoldersAround(module)) {
    if (!root.empty() && layout_.Find(ResolveWithinRoot(root, "__init__.py"))) continue;
    const std::string_view inside = module.substr(root.empty() ? 0 : root.size() + 1);
    modules_[absl::StrReplaceAll(inside, {{"/", "."}})].push_back(file);
  }
}

std::vector<FileNumber> NameIndex::Files(std::string_view written, std::string_view from) const {
  const std::span<const FileNumber> namesakes = Lookup(files_, FileNameOf(written));
  if (namesakes.empty()) return {};
  const std::string tail = FixedTail(written);
  const std::string beside = ResolveWithinRoot(FolderOf(from), written);
  std::vector<FileNumber> found;
  for (const FileNumber file : namesakes) {
    if (layout_.path(file) == beside && written.starts_with('.')) return {file};
    if (EndsWithParts(layout_.path(file), tail)) found.push_back(file);
  }
  // The folders may be those of a URL, or of where the file is installed.
  if (found.empty() && namesakes.size() == 1 && !layout_.info(namesakes[0]).IsCode()) {
    return {namesakes[0]};
  }
  if (found.size() <= 1) return found;
  for (const std::string_view folder : FoldersAround(from)) {
    const auto is_far = [&](FileNumber file) { return !IsWithin(layout_.path(file), folder); };
    if (std::ranges::all_of(found, is_far)) continue;
    // A path may also start at the root, where tests are mostly run.
    std::erase_if(found,
                  [&](FileNumber file) { return is_far(file) && layout_.path(file) != tail; });
    break;
  }
  return found;
}

std::vector<std::string_view> NameIndex::Folders(std::string_view written) const {
  const auto namesakes = Lookup(folders_, FileNameOf(absl::StripSuffix(written, "/")));
  if (namesakes.empty()) return {};
  const std::string tail = FixedTail(written);
  std::vector<std::string_view> found;
  for (const std::string_view folder : namesakes) {
    if (EndsWithParts(folder, tail)) found.push_back(folder);
  }
  return found;
}

std::span<const FileNumber> NameIndex::Modules(std::string_view name) const {
  return Lookup(modules_, name);
}

std::optional<FileNumber> NameIndex::Script(std::string_view path) const {
  // TypeScript is imported by the name of its output.
  for (const std::string& stem : {std::string(path), std::string(absl::StripSuffix(path, ".js")),
                                  ResolveWithinRoot(path, "index")}) {
    for (const std::string_view ending : kScriptEndings) {
      if (const auto file = layout_.Find(absl::StrCat(stem, ending))) return file;
    }
  }
  return std::nullopt;
}

std::vector<FileNumber> NameIndex::ScriptsEndingIn(std::string_view tail) const {
  std::vector<FileNumber> found;
  tail = absl::StripSuffix(tail, ".js");
  for (const std::string_view ending : kScriptEndings) {
    const std::string path = absl::StrCat(tail, ending);
    for (const FileNumber file : Lookup(files_, FileNameOf(path))) {
      if (EndsWithParts(layout_.path(file), path)) found.push_back(file);
    }
  }
  for (const std::string_view folder : Folders(tail)) {
    if (const auto index = Script(ResolveWithinRoot(folder, "index"))) found.push_back(*index);
  }
  return found;
}

}  // namespace codelore::graph::selection
