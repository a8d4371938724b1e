#include "lib/files/paths.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace codelore {
namespace {

// False if a ".." was dropped, since it would have led above the root.
bool Follow(std::string_view relative, std::string& path) {
  bool stays_inside = true;
  for (const std::string_view part : absl::StrSplit(relative, '/', absl::SkipEmpty())) {
    if (part == "..") {
      if (path.empty()) stays_inside = false;
      path.resize(FolderOf(path).size());
    } else if (part != ".") {
      absl::StrAppend(&path, path.empty() ? "" : "/", part);
    }
  }
  return stays_inside;
}

}  // namespace

std::string_view FolderOf(std::string_view path) {
  const size_t slash = path.rfind('/');
  return path.substr(0, slash == path.npos ? 0 : slash);
}

std::string_view FileNameOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view StemOf(std::string_view path) {
  return absl::StripSuffix(FileNameOf(path), EndingOf(path));
}

std::string_view EndingOf(std::string_view path) {
  const std::string_view name = FileNameOf(path);
  return name.substr(std::min(name.rfind('.'), name.size()));
}

std::vector<std::string_view> FoldersAround(std::string_view path) {
  std::vector<std::string_view> folders = {FolderOf(path)};
  while (!folders.back().empty()) folders.push_back(FolderOf(folders.back()));
  return folders;
}

std::string JoinPath(std::string_view folder, std::string_view name) {
  return absl::StrCat(folder, folder.empty() || name.empty() ? "" : "/", name);
}

std::optional<std::string> ResolvePath(std::string_view folder, std::string_view relative) {
  std::string path(folder);
  if (relative.starts_with('/') || !Follow(relative, path)) return std::nullopt;
  return path;
}

std::string ResolveWithinRoot(std::string_view folder, std::string_view relative) {
  std::string path(folder);
  Follow(relative, path);
  return path;
}

bool IsWithin(std::string_view path, std::string_view folder) {
  return folder.empty() ||
         (absl::ConsumePrefix(&path, folder) && (path.empty() || path.starts_with('/')));
}

bool IsInFolderNamed(std::string_view path, std::string_view name) {
  for (const std::string_view part : absl::StrSplit(FolderOf(path), '/')) {
    if (part == name) return true;
  }
  return false;
}

bool EndsWithParts(std::string_view path, std::string_view tail) {
  return absl::ConsumeSuffix(&path, tail) && (path.empty() || path.ends_with('/'));
}

}  // namespace codelore
