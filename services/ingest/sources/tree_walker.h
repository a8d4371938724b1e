// Walks the folders of a working tree, and decides which entries belong to the index. It remembers
// the folders it entered, so that it can walk any part of the tree again by itself. Paths are
// relative to the root and not escaped. Not thread-safe.
#ifndef CODELORE_SERVICES_INGEST_SOURCES_TREE_WALKER_H_
#define CODELORE_SERVICES_INGEST_SOURCES_TREE_WALKER_H_

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "services/ingest/sources/disk.h"
#include "services/ingest/sources/file_policy.h"
#include "services/ingest/sources/ignore_rules.h"
#include "services/ingest/sources/path_map.h"

namespace codelore::ingest {

// What git's index lists.
class TrackedPaths {
 public:
  TrackedPaths() = default;
  // As GitRepository::TrackedPaths gives them.
  explicit TrackedPaths(std::vector<std::string> paths) : paths_(std::move(paths)) {}

  bool HasFile(const std::string& path) const;
  bool HasSubmodule(const std::string& path) const { return HasFile(path + '/'); }
  // True of a submodule too.
  bool HasFolder(const std::string& path) const;

  // The paths that only one of the two has.
  std::vector<std::string> DifferenceFrom(const TrackedPaths& other) const;

 private:
  std::vector<std::string> paths_;
};

// The patterns of one ignore file, over those of the folders above it.
struct IgnoreScope {
  // Adds a folder's .gitignore to `outer`, which may be null.
  static std::shared_ptr<const IgnoreScope> Enter(std::shared_ptr<const IgnoreScope> outer,
                                                  const std::string& root,
                                                  const std::string& folder);

  bool Ignores(std::string_view path, bool is_folder) const;

  std::shared_ptr<const IgnoreScope> outer;
  // The length of the folder's path with its slash.
  size_t prefix = 0;
  IgnoreRules rules;
};

// The patterns in those of GitRepository::ExcludeFiles that can be read.
std::string ReadExcludes(const std::vector<std::string>& files);

class TreeWalker {
 public:
  struct Rules {
    const FilePolicy& policy;
    const TrackedPaths& tracked;
    // Git's excludes for the whole tree.
    std::shared_ptr<const IgnoreScope> excludes;
    // Outside git, repositories further down are entered like any folder.
    bool in_git = false;
    // Codelore's own data, if it lies in the tree.
    std::string data_folder;
  };

  struct File {
    std::string path;
    Refusal refusal = Refusal::kNone;
    Stamp stamp = kUnsettled;
    // It has other names, and a write through one of those is not reported under this one.
    bool hard_linked = false;
  };

  struct Result {
    // The walk covered all that is at or under these paths, of which none lies in another.
    std::vector<std::string> scopes;
    std::vector<File> files;
    std::vector<std::string> folders_gone;
  };

  // Is called before each folder is listed. A failure ends the walk.
  using BeforeListing = absl::FunctionRef<absl::Status(const std::string& folder)>;

  explicit TreeWalker(std::string root) : root_(std::move(root)) {}

  // Walks all that a change at `changed` can affect. After a failure, or if the rules differ in
  // more than the tracked paths, `changed` must have the root.
  absl::StatusOr<Result> Walk(const std::set<std::string>& changed, const Rules& rules,
                              BeforeListing before_listing);

  // The path to walk again when git starts or stops tracking `path`.
  std::string AffectedByTracking(std::string_view path) const;

 private:
  struct Folder {
    std::shared_ptr<const IgnoreScope> ignores;
    // Git ignores it, so only its tracked files count.
    bool ignored = false;
    // It was entered only because git tracks something in it.
    bool needs_tracking = false;
    // It was listed, but its entries do not count.
    bool closed = false;
  };
  class Pass;

  std::vector<std::string> ScopesOf(const std::set<std::string>& changed) const;

  const std::string root_;
  PathMap<Folder> folders_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_SOURCES_TREE_WALKER_H_
