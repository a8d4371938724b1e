#include "services/ingest/inspection/project_sketch.h"

#include <set>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "lib/status/macros.h"
#include "services/ingest/sources/digest.h"
#include "services/ingest/sources/git_repository.h"
#include "services/ingest/sources/location.h"

namespace codelore::ingest {
namespace {

absl::Status ReadGit(ProjectSketch& sketch) {
  ASSIGN_OR_RETURN(const auto git, GitRepository::Open(sketch.root));
  sketch.is_shallow = git->IsShallow();
  ASSIGN_OR_RETURN(const std::vector<std::string> paths, git->TrackedPaths());
  std::set<std::string_view> folders;
  for (std::string_view path : paths) {
    for (size_t slash = path.rfind('/'); slash != path.npos; slash = path.rfind('/')) {
      path = path.substr(0, slash);
      if (!folders.insert(path).second) break;
    }
  }
  sketch.folders += folders.size();
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ProjectSketch> SketchProject(const std::string& folder) {
  ASSIGN_OR_RETURN(const Location location, Locator().Locate(folder));
  // As CheckoutRefs names it, which is part of the stored format.
  const std::string checkout = HexOf(DigestOf({location.root}), 16);
  ProjectSketch sketch = {.root = location.root,
                          .worktree_ref = absl::StrCat("checkouts/", checkout, "/worktree"),
                          .in_git = location.in_git};
  if (sketch.in_git) sketch.git_trouble = ReadGit(sketch);
  return sketch;
}

}  // namespace codelore::ingest
