#include "services/ingest/indexing/checkout.h"

#include <mutex>
#include <shared_mutex>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/encoding/file_name.h"
#include "lib/settings/settings.h"
#include "lib/status/macros.h"
#include "services/ingest/indexing/dependency_indexer.h"

namespace codelore::ingest {
namespace {

constexpr size_t kMostRememberedCommits = 1000;

// Callers whose settings have the same key can share a sync.
std::string SyncKey(const v1::Settings& caller) {
  return absl::StrCat(caller.has_watch(), caller.watch(), " ", IndexingKey(caller));
}

}  // namespace

Checkout::Checkout(Location location, RepositoryName repository,
                   absl::StatusOr<std::unique_ptr<GitRepository>> git,
                   std::shared_ptr<Indexer> indexer, const CheckoutOptions& options)
    : location_(std::move(location)),
      repository_(std::move(repository)),
      git_status_(git.status()),
      grace_when_gone_(options.grace_when_gone),
      indexer_(std::move(indexer)),
      refs_(indexer_->store(), location_.root),
      tree_(location_.root, std::move(git).value_or(nullptr),
            {options.start_watcher, [this] { OnChange(); }, options.data_folder}),
      sync_(tree_, *indexer_, refs_),
      commits_(*indexer_, refs_, "revisions") {}

Checkout::~Checkout() {
  Cancel();
  worktree_jobs_.Stop();
}

void Checkout::Cancel() {
  worktree_jobs_.Cancel();
  commit_jobs_.Cancel();
}

absl::StatusOr<Resolution> Checkout::ResolveWorktree(const v1::Settings& caller, Effort effort,
                                                     Waiter& waiter) {
  std::string key = SyncKey(caller);
  if (effort == Effort::kFull) {
    RETURN_IF_ERROR(waiter
                        .Await(worktree_jobs_, "full " + key, JobQueue::Join::kEvenIfBegun,
                               SyncWork(caller, effort))
                        .status());
    effort = Effort::kUsual;
  }
  std::optional<Resolution> resolution = effort == Effort::kUsual ? StillTrue(key) : std::nullopt;
  if (!resolution) {
    if (effort == Effort::kRescan) key.insert(0, "rescan ");
    ASSIGN_OR_RETURN(resolution,
                     waiter.Await(worktree_jobs_, std::move(key), JobQueue::Join::kIfNotBegun,
                                  SyncWork(caller, effort)));
  }
  if (location_.in_git && !git_status_.ok()) {
    resolution->warnings.push_back(
        absl::StrCat("indexed as a plain folder, with no history: ", git_status_.message()));
  }
  return *std::move(resolution);
}

std::optional<Resolution> Checkout::StillTrue(const std::string& key) {
  const std::shared_lock lock(tree_mutex_, std::try_to_lock);
  return lock.owns_lock() && key == synced_key_ ? sync_.StillTrue() : std::nullopt;
}

JobQueue::Work Checkout::SyncWork(v1::Settings caller, Effort effort) {
  return [this, caller = std::move(caller), effort](Progress& progress) {
    const absl::MutexLock tree_lock(tree_mutex_);
    {
      const absl::MutexLock lock(mutex_);
      synced_with_ = caller;
    }
    absl::StatusOr<Resolution> resolution = sync_.Run(caller, effort, progress);
    // What is not forgotten now will be by the store, only later.
    if (synced_key_.empty()) refs_.ForgetGoneCheckouts(grace_when_gone_).IgnoreError();
    synced_key_ = SyncKey(caller);
    const absl::MutexLock lock(mutex_);
    if (!resolution.ok()) synced_with_.reset();
    return resolution;
  };
}

void Checkout::OnChange() {
  const absl::MutexLock lock(mutex_);
  if (!synced_with_) return;
  worktree_jobs_.Submit(SyncKey(*synced_with_), JobQueue::Join::kIfNotBegun,
                        SyncWork(*synced_with_, Effort::kUsual));
}

absl::StatusOr<std::string> Checkout::ResolveCommit(const std::string& commit,
                                                    const v1::Settings& local, Waiter& waiter) {
  const std::string key = absl::StrCat(commit, IndexingKey(local));
  std::string remembered;
  {
    const absl::MutexLock lock(mutex_);
    if (commit_snapshots_.size() > kMostRememberedCommits) commit_snapshots_.clear();
    remembered = commit_snapshots_[key];
  }
  if (!remembered.empty() && indexer_->store().PinSnapshot(remembered).value_or(false)) {
    return remembered;
  }
  const auto work = [this, commit, local, key](Progress& progress) -> absl::StatusOr<Resolution> {
    ASSIGN_OR_RETURN(const auto git, OpenGit());
    ASSIGN_OR_RETURN(const std::string snapshot,
                     commits_.Index(*git, commit, local, FactsCache::kUse, progress));
    Resolution resolution;
    resolution.state.set_snapshot(snapshot);
    const absl::MutexLock lock(mutex_);
    commit_snapshots_[key] = snapshot;
    return resolution;
  };
  ASSIGN_OR_RETURN(const Resolution resolution,
                   waiter.Await(commit_jobs_, key, JobQueue::Join::kEvenIfBegun, work));
  return resolution.state.snapshot();
}

absl::StatusOr<Resolution> Checkout::ResolveDependencies(const std::string& name,
                                                         const v1::Settings& caller, bool anew,
                                                         Waiter& waiter) {
  ASSIGN_OR_RETURN(Resolution worktree, ResolveWorktree(caller, Effort::kUsual, waiter));
  DependencyRequest request = {
      .root = location_.root,
      .name = name,
      .all_source =
          OverlaySettings(caller, worktree.repository_settings).index_dependency_symbols(),
      .anew = anew};
  {
    const absl::MutexLock lock(tree_mutex_);
    request.project = tree_.files().manifest();
  }
  std::string key = absl::StrCat(kDependenciesRevision, name, " ", request.all_source, anew,
                                 worktree.state.snapshot());
  ASSIGN_OR_RETURN(Resolution resolution,
                   waiter.Await(commit_jobs_, std::move(key), JobQueue::Join::kIfNotBegun,
                                [this, request](Progress& progress) {
                                  return IndexDependencies(*indexer_, request, progress);
                                }));
  resolution.repository_settings = std::move(worktree.repository_settings);
  return resolution;
}

absl::StatusOr<std::unique_ptr<GitRepository>> Checkout::OpenGit() const {
  if (location_.in_git) return GitRepository::Open(location_.root);
  return absl::FailedPreconditionError(
      absl::StrCat(EscapeFileName(location_.root), " is not in a git repository"));
}

absl::StatusOr<v1::RefState> CheckoutView::Present() {
  ASSIGN_OR_RETURN(Resolution now, checkout_.ResolveWorktree(caller_, Effort::kUsual, waiter_));
  return std::move(now.state);
}

v1::Settings CheckoutView::SettingsOverCommits(const GitRepository& git) {
  return LocalSettings(git, checkout_.location().root, caller_);
}

absl::StatusOr<std::string> CheckoutView::SnapshotOf(const GitRepository& git,
                                                     const std::string& commit) {
  return checkout_.ResolveCommit(commit, SettingsOverCommits(git), waiter_);
}

}  // namespace codelore::ingest
