// One working tree while it is open: its watcher, and the queues on which it and its revisions are
// indexed. They are two, so that an old revision never holds up a question about unchanged files.
#ifndef CODELORE_SERVICES_INGEST_INDEXING_CHECKOUT_H_
#define CODELORE_SERVICES_INGEST_INDEXING_CHECKOUT_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "services/ingest/indexing/clone_view.h"
#include "services/ingest/indexing/commit_indexer.h"
#include "services/ingest/indexing/waiter.h"
#include "services/ingest/indexing/worktree_sync.h"
#include "services/ingest/sources/location.h"

namespace codelore::ingest {

struct CheckoutOptions {
  // Null if nothing is to be watched.
  WatcherFactory start_watcher = StartSystemWatcher;
  // An absolute path free of links, which is never indexed.
  std::string data_folder;
  // How long the timelines of a checkout outlive its folder.
  absl::Duration grace_when_gone = absl::Hours(7 * 24);
};

// Thread-safe.
class Checkout {
 public:
  // `git` is a failure outside git, and where git's data cannot be read; the folder is then indexed
  // as a plain one.
  Checkout(Location location, RepositoryName repository,
           absl::StatusOr<std::unique_ptr<GitRepository>> git, std::shared_ptr<Indexer> indexer,
           const CheckoutOptions& options);
  ~Checkout();

  // The working tree, with every write that ended before the call.
  absl::StatusOr<Resolution> ResolveWorktree(const v1::Settings& caller, Effort effort,
                                             Waiter& waiter);

  // A commit's snapshot. `local` is as for CommitIndexer.
  absl::StatusOr<std::string> ResolveCommit(const std::string& commit, const v1::Settings& local,
                                            Waiter& waiter);

  // The installed direct dependencies, or the one of that name.
  absl::StatusOr<Resolution> ResolveDependencies(const std::string& name,
                                                 const v1::Settings& caller, bool anew,
                                                 Waiter& waiter);

  // A new handle, which sees what was fetched since the last. Fails outside git.
  absl::StatusOr<std::unique_ptr<GitRepository>> OpenGit() const;

  const Location& location() const { return location_; }
  const RepositoryName& repository() const { return repository_; }
  const CheckoutRefs& refs() const { return refs_; }
  Indexer& indexer() { return *indexer_; }

  bool Busy() const { return worktree_jobs_.Busy() || commit_jobs_.Busy(); }
  void Cancel();

 private:
  JobQueue::Work SyncWork(v1::Settings caller, Effort effort);
  std::optional<Resolution> StillTrue(const std::string& key);
  void OnChange();

  const Location location_;
  const RepositoryName repository_;
  const absl::Status git_status_;
  const absl::Duration grace_when_gone_;
  const std::shared_ptr<Indexer> indexer_;
  const CheckoutRefs refs_;

  // The watcher's thread uses these until `tree_` is destroyed.
  JobQueue worktree_jobs_;
  absl::Mutex mutex_;
  // The settings of the last sync, unless it failed.
  std::optional<v1::Settings> synced_with_ ABSL_GUARDED_BY(mutex_);
  // By commit and settings.
  absl::flat_hash_map<std::string, std::string> commit_snapshots_ ABSL_GUARDED_BY(mutex_);

  absl::Mutex tree_mutex_;
  WorkingTree tree_ ABSL_GUARDED_BY(tree_mutex_);
  WorktreeSync sync_ ABSL_GUARDED_BY(tree_mutex_);
  // Stands for the settings of the last sync. Empty before the first.
  std::string synced_key_ ABSL_GUARDED_BY(tree_mutex_);

  // Only the jobs of `commit_jobs_` use it.
  CommitIndexer commits_;
  JobQueue commit_jobs_;
};

class CheckoutView final : public CloneView {
 public:
  // All three must outlive this.
  CheckoutView(Checkout& checkout, const v1::Settings& caller, Waiter& waiter)
      : checkout_(checkout), caller_(caller), waiter_(waiter) {}

  Indexer& indexer() override { return checkout_.indexer(); }
  const CheckoutRefs& refs() override { return checkout_.refs(); }
  absl::StatusOr<std::unique_ptr<GitRepository>> OpenGit() override { return checkout_.OpenGit(); }
  absl::StatusOr<v1::RefState> Present() override;
  absl::StatusOr<std::string> Head() override { return "HEAD"; }
  bool MarksHideRevisions() const override { return true; }
  v1::Settings SettingsOverCommits(const GitRepository& git) override;
  absl::StatusOr<std::string> SnapshotOf(const GitRepository& git,
                                         const std::string& commit) override;

 private:
  Checkout& checkout_;
  const v1::Settings& caller_;
  Waiter& waiter_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_INDEXING_CHECKOUT_H_
