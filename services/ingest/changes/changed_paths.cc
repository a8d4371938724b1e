#include "services/ingest/changes/changed_paths.h"

#include <array>
#include <map>
#include <optional>

#include "absl/strings/str_cat.h"
#include "lib/encoding/file_name.h"
#include "lib/files/paths.h"
#include "lib/status/macros.h"
#include "services/ingest/sources/file_policy.h"

namespace codelore::ingest {
namespace {

// What two trees have under one name.
using Sides = std::array<std::optional<GitTreeEntry>, 2>;

bool IsFolder(const std::optional<GitTreeEntry>& entry) {
  return entry && entry->kind == GitTreeEntry::Kind::kFolder;
}

absl::Status Compare(const GitRepository& git, const std::string& path, const Sides& sides,
                     absl::FunctionRef<absl::Status()> check_alive,
                     std::vector<std::string>& paths) {
  const auto& [before, after] = sides;
  if (before && after && before->id == after->id && before->kind == after->kind) {
    return absl::OkStatus();
  }
  if (paths.size() > kMostFiles) {
    return absl::ResourceExhaustedError(absl::StrCat("over ", kMostFiles, " files have changed"));
  }
  const bool is_too_deep = FilePolicy::IsTooDeep(path);
  if ((before && !IsFolder(before)) || (after && !IsFolder(after)) || is_too_deep) {
    paths.push_back(EscapeFileName(path));
  }
  std::map<std::string, Sides> children;
  for (size_t side = 0; side < sides.size(); ++side) {
    if (!IsFolder(sides[side]) || is_too_deep) continue;
    RETURN_IF_ERROR(check_alive());
    ASSIGN_OR_RETURN(const std::vector<GitTreeEntry> entries, git.ReadTree(sides[side]->id));
    for (const GitTreeEntry& entry : entries) children[entry.name][side] = entry;
  }
  for (const auto& [name, child] : children) {
    RETURN_IF_ERROR(Compare(git, JoinPath(path, name), child, check_alive, paths));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ChangedPaths(
    const GitRepository& git, const std::string& from, const std::string& to,
    absl::FunctionRef<absl::Status()> check_alive) {
  ASSIGN_OR_RETURN(const ObjectId before, git.TreeOf(from));
  ASSIGN_OR_RETURN(const ObjectId after, git.TreeOf(to));
  const Sides roots = {GitTreeEntry{"", GitTreeEntry::Kind::kFolder, before},
                       GitTreeEntry{"", GitTreeEntry::Kind::kFolder, after}};
  std::vector<std::string> paths;
  RETURN_IF_ERROR(Compare(git, "", roots, check_alive, paths));
  return paths;
}

}  // namespace codelore::ingest
