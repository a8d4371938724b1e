#include "services/ingest/sources/working_tree.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/encoding/file_name.h"
#include "lib/files/paths.h"
#include "lib/settings/settings.h"
#include "lib/status/macros.h"

namespace codelore::ingest {

ParsedConfig ReadRepositoryConfig(const std::string& root) {
  auto bytes = ReadRegularFile(JoinPath(root, kRepositoryConfigName), kLargestConfigSize);
  if (bytes.ok()) return ParseConfig(*std::move(bytes), kRepositoryConfigName);
  if (absl::IsNotFound(bytes.status())) return {};
  return {.problems = {absl::StrCat(kRepositoryConfigName, " is not used: it must be a readable ",
                                    "regular file of at most ", kLargestConfigSize, " bytes")}};
}

WorkingTree::WorkingTree(std::string root, std::unique_ptr<GitRepository> git, Options options)
    : root_(std::move(root)),
      git_(std::move(git)),
      options_(std::move(options)),
      walker_(root_),
      files_(root_, git_.get()) {}

bool WorkingTree::IsFresh() const {
  return watcher_ && !must_walk_all_ && files_.hard_linked().empty() && !watcher_->HasChanges() &&
         !rule_files_.Changed() && !(git_ && (head_files_.Changed() || index_file_.Changed()));
}

absl::Status WorkingTree::Refresh(const v1::Settings& caller, bool rescan, CheckAlive check_alive) {
  RefreshRules(caller);
  RefreshWatcher(caller.has_watch() ? caller.watch() : config_.settings.watch());
  const std::set<std::string> written =
      watcher_ ? watcher_->TakeChanges() : std::set<std::string>();
  std::set<std::string> changed = written;
  changed.insert(files_.hard_linked().begin(), files_.hard_linked().end());
  if (git_) RefreshTracked(changed);
  if (must_walk_all_ || rescan || !watcher_) changed = {""};

  must_walk_all_ = true;
  const size_t hard_linked = files_.hard_linked().size();
  RETURN_IF_ERROR(Walk(changed, written, check_alive));
  // No event names the file that a new hard link leads to.
  if (files_.hard_linked().size() > hard_linked && !changed.contains("")) {
    RETURN_IF_ERROR(Walk({""}, {}, check_alive));
  }
  must_walk_all_ = false;
  if (git_) RefreshHead();
  return absl::OkStatus();
}

void WorkingTree::RefreshRules(const v1::Settings& caller) {
  if (rule_files_.Changed()) {
    const auto exclude_files = git_ ? git_->ExcludeFiles() : std::vector<std::string>();
    std::vector<std::string> paths = exclude_files;
    paths.push_back(JoinPath(root_, kRepositoryConfigName));
    if (git_) paths.push_back(git_->common_folder() + "config");
    rule_files_ = StampedFiles(std::move(paths));
    config_ = ReadRepositoryConfig(root_);
    config_.settings = OverlaySettings(config_.settings, DefaultSettings());
    if (std::string patterns = ReadExcludes(exclude_files); patterns != exclude_patterns_) {
      excludes_ = std::make_shared<const IgnoreScope>(nullptr, 0, IgnoreRules(patterns));
      exclude_patterns_ = std::move(patterns);
      must_walk_all_ = true;
    }
  }
  const v1::Settings settings = OverlaySettings(caller, config_.settings);
  if (!policy_ || policy_->key() != IndexingKey(settings)) {
    policy_.emplace(settings);
    must_walk_all_ = true;
  }
}

void WorkingTree::RefreshWatcher(bool wanted) {
  if (!wanted || !options_.start_watcher) {
    watcher_.reset();
    watch_failure_ = absl::OkStatus();
    return;
  }
  if (watcher_ || !watch_failure_.ok()) return;
  auto started = options_.start_watcher(root_, options_.on_change);
  watch_failure_ = started.status();
  if (!started.ok()) return;
  watcher_ = *std::move(started);
  must_walk_all_ = true;
  if (git_) watcher_->WakeOn(git_->git_folder());
}

void WorkingTree::RefreshHead() {
  // Which files to stamp depends on the branch, and the stamps must be taken before the reading.
  while (head_files_.Changed()) {
    const std::string branch = git_->ReadHead().branch;
    head_files_ = StampedFiles({git_->git_folder() + "HEAD", git_->common_folder() + "packed-refs",
                                absl::StrCat(git_->common_folder(), "refs/heads/", branch)});
    head_ = git_->ReadHead();
    if (head_.branch == branch) return;
    head_files_ = StampedFiles();
  }
}

void WorkingTree::RefreshTracked(std::set<std::string>& changed) {
  if (!index_file_.Changed()) return;
  index_file_ = StampedFiles({git_->git_folder() + "index"});
  auto paths = git_->TrackedPaths();
  index_failure_ = paths.status();
  TrackedPaths tracked(std::move(paths).value_or(std::vector<std::string>()));
  if (watcher_ && !must_walk_all_) {
    for (const std::string& path : tracked.DifferenceFrom(tracked_)) {
      changed.insert(walker_.AffectedByTracking(path));
    }
  }
  tracked_ = std::move(tracked);
}

absl::Status WorkingTree::Walk(const std::set<std::string>& changed,
                               const std::set<std::string>& written, CheckAlive check_alive) {
  TreeWalker::Rules rules{*policy_, tracked_, excludes_, git_ != nullptr};
  if (options_.data_folder.starts_with(root_ + '/')) {
    rules.data_folder = options_.data_folder.substr(root_.size() + 1);
  }
  const auto before_listing = [&](const std::string& folder) {
    if (watcher_) watch_failure_ = watcher_->Watch(folder);
    if (!watch_failure_.ok()) watcher_.reset();
    return check_alive();
  };
  ASSIGN_OR_RETURN(TreeWalker::Result walk, walker_.Walk(changed, rules, before_listing));
  if (watcher_) {
    for (const std::string& folder : walk.folders_gone) watcher_->Forget(folder);
  }
  return files_.Apply(std::move(walk), written, *policy_, check_alive);
}

FileReader WorkingTree::Reader() const {
  return [this](const std::string& path, const FileEntry&) {
    return files_.Read(UnescapeFileName(path), *policy_);
  };
}

std::vector<std::string> WorkingTree::Warnings() const {
  std::vector<std::string> warnings = config_.problems;
  warnings.insert(warnings.end(), policy_->warnings().begin(), policy_->warnings().end());
  if (!index_failure_.ok()) warnings.emplace_back(index_failure_.message());
  if (!watch_failure_.ok()) {
    warnings.push_back(
        absl::StrCat("each question scans the working tree, because ", watch_failure_.message()));
  }
  return warnings;
}

}  // namespace codelore::ingest
