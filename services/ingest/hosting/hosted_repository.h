// What a worker holds for the repositories that it has lately worked on. All of it is cache.
#ifndef CODELORE_SERVICES_INGEST_HOSTING_HOSTED_REPOSITORY_H_
#define CODELORE_SERVICES_INGEST_HOSTING_HOSTED_REPOSITORY_H_

#include <atomic>
#include <filesystem>
#include <memory>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "services/ingest/hosting/directory.h"
#include "services/ingest/hosting/mirror.h"
#include "services/ingest/hosting/ref_cache.h"
#include "services/ingest/indexing/commit_indexer.h"
#include "services/ingest/indexing/waiter.h"

namespace codelore::ingest {

// The same for all snapshots that this version of the indexer makes.
const std::string& IndexerVersion();

// Whether reading a ref failed because it never had a state, or has ended, however long ago.
inline bool HasNoState(const absl::Status& status) {
  return absl::IsNotFound(status) || absl::IsOutOfRange(status);
}

// Thread-safe. What questions ask for is fetched and indexed on queues of its own, so that none
// waits for the indexing of a push.
class HostedRepository {
 public:
  HostedRepository(std::string id, const GitProgram& git, std::filesystem::path folder,
                   Tables tables, const SnapshotStore& store, int niceness);

  Mirror& mirror() { return mirror_; }
  Indexer& indexer() { return indexer_; }
  const CheckoutRefs& refs() const { return refs_; }

  // The mirror, with all that the last job of any worker saw, unless the origin is out of reach.
  absl::StatusOr<std::unique_ptr<GitRepository>> OpenGit(const RecordPointer& record,
                                                         Waiter& waiter);
  // Fetches what was pushed before the call. However many ask, the origin is asked once a second.
  absl::Status CatchUp(const RecordPointer& record, Waiter& waiter);

  // A commit's snapshot, pinned, if that is known without git. Otherwise empty.
  std::string KnownSnapshot(const std::string& commit);
  // Indexes a commit of the mirror if need be.
  absl::StatusOr<std::string> SnapshotOf(const std::string& commit, Waiter& waiter);
  // For jobs.
  absl::StatusOr<std::string> IndexBranch(const GitRepository& git, const std::string& branch,
                                          const std::string& commit, FactsCache cache,
                                          Progress& progress);

  absl::Time last_indexed() const { return absl::FromUnixMicros(last_indexed_); }
  bool Busy() const { return fetches_.Busy() || commit_jobs_.Busy(); }
  void Cancel();

 private:
  struct Known {
    std::string snapshot;
    absl::Time pinned;
  };

  // For a snapshot that has just been stored or pinned.
  void Remember(const std::string& commit, const std::string& snapshot);

  const std::string id_;
  // Of what questions ask for.
  const int niceness_;
  const Tables tables_;
  Mirror mirror_;
  Indexer indexer_;
  const CheckoutRefs refs_;
  std::atomic<int64_t> last_indexed_ = 0;

  absl::Mutex mutex_;
  absl::flat_hash_map<std::string, Known> snapshots_ ABSL_GUARDED_BY(mutex_);
  // Of the last fetch that a question asked for.
  absl::Time fetch_ended_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
  absl::Status fetch_status_ ABSL_GUARDED_BY(mutex_);

  absl::Mutex branches_mutex_;
  CommitIndexer branches_ ABSL_GUARDED_BY(branches_mutex_);
  // Only the jobs of `commit_jobs_` use it.
  CommitIndexer commits_;
  JobQueue commit_jobs_;
  JobQueue fetches_;
};

// Thread-safe.
class HostedRepositories {
 public:
  // `git` must outlive this.
  HostedRepositories(const GitProgram& git, const HostingOptions& options, Tables tables,
                     SnapshotStore store, RefCache::Owns owns);

  const GitProgram& git() const { return git_; }
  RefCache& present_refs() { return present_refs_; }
  // These two need nothing to be open.
  SnapshotStore StoreOf(const std::string& id) const { return store_.For(id); }
  CheckoutRefs RefsOf(const std::string& id) const { return CheckoutRefs::OfMirror(StoreOf(id)); }

  // UNAVAILABLE after Stop.
  absl::StatusOr<std::shared_ptr<HostedRepository>> Open(const std::string& id);

  // Null unless it is open. It does not count as a use.
  std::shared_ptr<HostedRepository> IfOpen(const std::string& id);

  // Cancels what questions asked of it, waits for that to end, and deletes its mirror.
  absl::Status Discard(const std::string& id, const StillWanted& alive);

  // Closes those that are idle, and frees the linked snapshots of all but the last few to index.
  // Discards those that another worker has removed; `directory` tells which.
  void Tidy(Directory& directory, const StillWanted& alive);

  void Stop();

 private:
  struct Entry {
    std::shared_ptr<HostedRepository> repository;
    absl::Time last_used;
  };

  std::filesystem::path FolderOf(const std::string& id) const { return folder_ / (id + ".git"); }
  void FreeMemory();

  const GitProgram& git_;
  const std::filesystem::path folder_;
  const int niceness_;
  const Tables tables_;
  const SnapshotStore store_;
  RefCache present_refs_;
  absl::Mutex mutex_;
  bool stopped_ ABSL_GUARDED_BY(mutex_) = false;
  absl::flat_hash_map<std::string, Entry> open_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_HOSTING_HOSTED_REPOSITORY_H_
