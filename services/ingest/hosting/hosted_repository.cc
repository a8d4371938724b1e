#include "services/ingest/hosting/hosted_repository.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/time/clock.h"
#include "lib/files/folder_entries.h"
#include "lib/parallel/priority.h"

namespace codelore::ingest {
namespace {

constexpr size_t kMostRememberedCommits = 10'000;
constexpr size_t kMostWaitingCommits = 64;
// A pin lasts an hour, unless the graph service restarts.
constexpr absl::Duration kTrustInPin = absl::Seconds(1);
// Between the fetches that questions cause.
constexpr absl::Duration kPauseAfterFetch = absl::Seconds(1);
constexpr absl::Duration kPauseAfterFailure = absl::Seconds(15);
// A mirror that is there but behind is better than no answer.
constexpr absl::Duration kPatienceWithOrigin = absl::Seconds(10);

constexpr size_t kMostInMemory = 16;
constexpr absl::Duration kLongestIdle = absl::Minutes(30);

}  // namespace

const std::string& IndexerVersion() {
  static const std::string& version = *new std::string(Manifest().SnapshotId());
  return version;
}

HostedRepository::HostedRepository(std::string id, const GitProgram& git,
                                   std::filesystem::path folder, Tables tables,
                                   const SnapshotStore& store, int niceness)
    : id_(std::move(id)),
      niceness_(niceness),
      tables_(std::move(tables)),
      mirror_(git, std::move(folder)),
      indexer_(store, Indexer::Turns::kNone),
      refs_(CheckoutRefs::OfMirror(store)),
      // Facts would pile up as pushes touch new files, and they save a push only milliseconds.
      branches_(indexer_, refs_, "", /*keep_facts=*/false),
      commits_(indexer_, refs_, "revisions") {}

absl::StatusOr<std::unique_ptr<GitRepository>> HostedRepository::OpenGit(
    const RecordPointer& record, Waiter& waiter) {
  ASSIGN_OR_RETURN(const Row<SyncRecord> last, tables_.Get<SyncRecord>(id_));
  if (mirror_.HasSeen(last.record.refs_digest())) {
    if (auto git = mirror_.Open(); git.ok()) return git;
  }
  absl::Status fetched = CatchUp(record, waiter);
  if (!fetched.ok() && (waiter.gave_up_at() || !mirror_.IsFilled())) return fetched;
  return mirror_.Open();
}

absl::Status HostedRepository::CatchUp(const RecordPointer& record, Waiter& waiter) {
  const auto fetch = [this, record](Progress& progress) -> absl::StatusOr<Resolution> {
    LowerPriority(niceness_);
    progress.Begin(Phase::kFetching);
    absl::Time next;
    {
      const absl::MutexLock lock(mutex_);
      if (!fetch_status_.ok() && absl::Now() < fetch_ended_ + kPauseAfterFailure) {
        return fetch_status_;
      }
      next = fetch_ended_ + kPauseAfterFetch;
    }
    absl::SleepFor(next - absl::Now());
    ASSIGN_OR_RETURN(const Row<SyncRecord> last, tables_.Get<SyncRecord>(id_));
    const auto alive = [&] { return progress.CheckAlive(); };
    const absl::Status status = mirror_.Update(*record, last.record.refs_digest(), alive).status();
    const absl::MutexLock lock(mutex_);
    fetch_ended_ = absl::Now();
    fetch_status_ = status.ok() ? status : absl::UnavailableError(status.message());
    RETURN_IF_ERROR(fetch_status_);
    return Resolution();
  };
  const absl::Time end =
      mirror_.IsFilled() ? absl::Now() + kPatienceWithOrigin : absl::InfiniteFuture();
  const auto job = fetches_.Submit("", JobQueue::Join::kIfNotBegun, fetch);
  v1::IndexProgress fetching;
  fetching.set_phase("fetching");
  while (!job->done.HasBeenNotified()) {
    if (absl::Now() > end) return absl::UnavailableError("the origin is slow to answer");
    RETURN_IF_ERROR(waiter.Pause(fetching));
  }
  return job->result.status();
}

std::string HostedRepository::KnownSnapshot(const std::string& commit) {
  std::string snapshot;
  {
    const absl::MutexLock lock(mutex_);
    if (const auto found = snapshots_.find(commit); found != snapshots_.end()) {
      snapshot = found->second.snapshot;
      if (absl::Now() < found->second.pinned + kTrustInPin) return snapshot;
    }
  }
  if (snapshot.empty()) {
    const SyncRecord last = tables_.Get<SyncRecord>(id_).value_or(Row<SyncRecord>()).record;
    const auto tip = std::ranges::find(last.branches(), commit, &SyncRecord::Branch::commit);
    if (last.indexer() != IndexerVersion() || tip == last.branches().end()) return "";
    snapshot = tip->snapshot();
  }
  if (!indexer_.store().PinSnapshot(snapshot).value_or(false)) return "";
  Remember(commit, snapshot);
  return snapshot;
}

absl::StatusOr<std::string> HostedRepository::SnapshotOf(const std::string& commit,
                                                         Waiter& waiter) {
  if (std::string known = KnownSnapshot(commit); !known.empty()) return known;
  if (commit_jobs_.Waiting() >= kMostWaitingCommits) {
    return absl::UnavailableError(
        "too many commits of this repository wait to be indexed; ask again");
  }
  const auto work = [this, commit](Progress& progress) -> absl::StatusOr<Resolution> {
    LowerPriority(niceness_);
    ASSIGN_OR_RETURN(const auto git, mirror_.Open());
    last_indexed_ = absl::ToUnixMicros(absl::Now());
    ASSIGN_OR_RETURN(const std::string snapshot,
                     commits_.Index(*git, commit, {}, FactsCache::kUse, progress));
    Remember(commit, snapshot);
    Resolution resolution;
    resolution.state.set_snapshot(snapshot);
    return resolution;
  };
  ASSIGN_OR_RETURN(const Resolution resolution,
                   waiter.Await(commit_jobs_, commit, JobQueue::Join::kEvenIfBegun, work));
  return resolution.state.snapshot();
}

absl::StatusOr<std::string> HostedRepository::IndexBranch(const GitRepository& git,
                                                          const std::string& branch,
                                                          const std::string& commit,
                                                          FactsCache cache, Progress& progress) {
  const absl::MutexLock lock(branches_mutex_);
  last_indexed_ = absl::ToUnixMicros(absl::Now());
  branches_.set_line(refs_.branch(branch));
  ASSIGN_OR_RETURN(std::string snapshot, branches_.Index(git, commit, {}, cache, progress));
  Remember(commit, snapshot);
  return snapshot;
}

void HostedRepository::Remember(const std::string& commit, const std::string& snapshot) {
  const absl::MutexLock lock(mutex_);
  if (snapshots_.size() >= kMostRememberedCommits) snapshots_.clear();
  snapshots_[commit] = {snapshot, absl::Now()};
}

void HostedRepository::Cancel() {
  fetches_.Cancel();
  commit_jobs_.Cancel();
}

// Somebody waits for what a question asks for, so it goes before jobs.
HostedRepositories::HostedRepositories(const GitProgram& git, const HostingOptions& options,
                                       Tables tables, SnapshotStore store, RefCache::Owns owns)
    : git_(git),
      folder_(options.folder),
      niceness_(options.index_niceness / 2),
      tables_(std::move(tables)),
      store_(std::move(store)),
      present_refs_(store_, std::move(owns)) {}

absl::StatusOr<std::shared_ptr<HostedRepository>> HostedRepositories::Open(const std::string& id) {
  const absl::MutexLock lock(mutex_);
  if (stopped_) return absl::UnavailableError("the server is stopping; ask again");
  Entry& entry = open_[id];
  if (entry.repository == nullptr) {
    entry.repository =
        std::make_shared<HostedRepository>(id, git_, FolderOf(id), tables_, StoreOf(id), niceness_);
  }
  entry.last_used = absl::Now();
  return entry.repository;
}

std::shared_ptr<HostedRepository> HostedRepositories::IfOpen(const std::string& id) {
  const absl::MutexLock lock(mutex_);
  const auto found = open_.find(id);
  return found == open_.end() ? nullptr : found->second.repository;
}

absl::Status HostedRepositories::Discard(const std::string& id, const StillWanted& alive) {
  ASSIGN_OR_RETURN(const auto repository, Open(id));
  repository->Cancel();
  present_refs_.Forget(id);
  absl::Status status;
  while (status.ok() && repository->Busy()) {
    absl::SleepFor(absl::Milliseconds(10));
    status = alive();
  }
  if (status.ok()) status = repository->mirror().Discard(alive);
  const absl::MutexLock lock(mutex_);
  open_.erase(id);
  return status;
}

void HostedRepositories::Tidy(Directory& directory, const StillWanted& alive) {
  FreeMemory();
  // A mirror is made only for a repository in the catalog, so the folders are listed first.
  std::vector<std::string> ids;
  for (const std::filesystem::path& entry : EntriesOf(folder_)) {
    if (entry.extension() == ".git") ids.push_back(entry.stem());
  }
  const auto records = directory.Latest();
  if (!records.ok()) return;
  for (const std::string& id : ids) {
    if (!(*records)->contains(id)) Discard(id, alive).IgnoreError();
  }
}

void HostedRepositories::FreeMemory() {
  // Closing waits for threads, so it happens after the lock is released.
  std::vector<std::shared_ptr<HostedRepository>> closed;
  std::vector<std::pair<absl::Time, std::shared_ptr<HostedRepository>>> kept;
  {
    const absl::MutexLock lock(mutex_);
    absl::erase_if(open_, [&](const auto& item) {
      const auto& [repository, last_used] = item.second;
      const bool is_idle = repository.use_count() == 1 && !repository->Busy() &&
                           absl::Now() - last_used > kLongestIdle;
      if (is_idle) {
        closed.push_back(repository);
      } else {
        kept.emplace_back(repository->last_indexed(), repository);
      }
      return is_idle;
    });
  }
  std::ranges::sort(kept, std::greater());
  for (size_t i = kMostInMemory; i < kept.size(); ++i) kept[i].second->indexer().Forget();
}

void HostedRepositories::Stop() {
  const absl::MutexLock lock(mutex_);
  stopped_ = true;
  for (const auto& [id, entry] : open_) entry.repository->Cancel();
}

}  // namespace codelore::ingest
