// A folder on disk as a source of files: its config, its git state, its watcher and its manifest.
#ifndef CODELORE_SERVICES_INGEST_SOURCES_WORKING_TREE_H_
#define CODELORE_SERVICES_INGEST_SOURCES_WORKING_TREE_H_

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "lib/settings/config_file.h"
#include "services/ingest/sources/git_repository.h"
#include "services/ingest/sources/tree_walker.h"
#include "services/ingest/sources/watcher.h"
#include "services/ingest/sources/working_files.h"

namespace codelore::ingest {

// The .codelore.toml at a root. It is empty if there is none, and has problems if it is unreadable.
ParsedConfig ReadRepositoryConfig(const std::string& root);

// Not thread-safe.
class WorkingTree {
 public:
  struct Options {
    // Null if nothing is to be watched.
    WatcherFactory start_watcher;
    // Is called from the watcher's thread when there may be something to refresh.
    std::function<void()> on_change;
    // An absolute path, which is never indexed.
    std::string data_folder;
  };

  // `git` is null outside git.
  WorkingTree(std::string root, std::unique_ptr<GitRepository> git, Options options);

  // Afterwards the manifest has every write that ended before the call. With a watcher this looks
  // only at what changed, unless `rescan` is set. `caller` goes over the repository's config.
  absl::Status Refresh(const v1::Settings& caller, bool rescan, CheckAlive check_alive);

  // True only if a Refresh with the same settings would change nothing. It takes microseconds.
  bool IsFresh() const;

  WorkingFiles& files() { return files_; }
  const GitRepository* git() const { return git_.get(); }

  // The rest is as of the last Refresh.
  FileReader Reader() const;
  const FilePolicy& policy() const { return *policy_; }
  const GitHead& head() const { return head_; }
  // The repository's config over the defaults.
  const v1::Settings& repository_settings() const { return config_.settings; }
  bool watching() const { return watcher_ != nullptr; }
  std::vector<std::string> Warnings() const;

 private:
  void RefreshRules(const v1::Settings& caller);
  void RefreshWatcher(bool wanted);
  void RefreshHead();
  void RefreshTracked(std::set<std::string>& changed);
  absl::Status Walk(const std::set<std::string>& changed, const std::set<std::string>& written,
                    CheckAlive check_alive);

  const std::string root_;
  const std::unique_ptr<GitRepository> git_;
  const Options options_;

  // These few files lie outside the tree or decide how it is walked, so each barrier looks at them.
  StampedFiles rule_files_;
  StampedFiles head_files_;
  StampedFiles index_file_;

  ParsedConfig config_;
  std::optional<FilePolicy> policy_;
  std::string exclude_patterns_;
  std::shared_ptr<const IgnoreScope> excludes_;
  GitHead head_;
  TrackedPaths tracked_;
  absl::Status index_failure_;

  TreeWalker walker_;
  WorkingFiles files_;
  bool must_walk_all_ = true;
  // Why there is no watcher though one is wanted.
  absl::Status watch_failure_;
  std::unique_ptr<Watcher> watcher_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_SOURCES_WORKING_TREE_H_
