#include "services/ingest/link/paths.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace codelore::ingest {

std::string_view FolderOf(std::string_view path) {
  const size_t slash = path.rfind('/');
  return path.substr(0, slash == path.npos ? 0 : slash);
}

std::string_view FileNameOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string JoinPath(std::string_view folder, std::string_view name) {
  return absl::StrCat(folder, folder.empty() || name.empty() ? "" : "/", name);
}

std::optional<std::string> ResolvePath(std::string_view folder, std::string_view relative) {
  if (relative.starts_with('/')) return std::nullopt;
  std::string path(folder);
  for (const std::string_view part : absl::StrSplit(relative, '/', absl::SkipEmpty())) {
    if (part == "..") {
      if (path.empty()) return std::nullopt;
      path.resize(FolderOf(path).size());
    } else if (part != ".") {
      absl::StrAppend(&path, path.empty() ? "" : "/", part);
    }
  }
  return path;
}

bool IsInFolderNamed(std::string_view path, std::string_view name) {
  for (const std::string_view part : absl::StrSplit(FolderOf(path), '/')) {
    if (part == name) return true;
  }
  return false;
}

}  // namespace codelore::ingest
