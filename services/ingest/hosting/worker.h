// Does one job or one poll at a time on each thread that calls it.
#ifndef CODELORE_SERVICES_INGEST_HOSTING_WORKER_H_
#define CODELORE_SERVICES_INGEST_HOSTING_WORKER_H_

#include <atomic>
#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "services/ingest/hosting/hosted_repository.h"
#include "services/ingest/hosting/jobs.h"

namespace codelore::ingest {

// A job or a poll while it runs. Thread-safe.
class Task {
 public:
  Task();

  Progress& progress() { return progress_; }
  ProgressRecord Describe() const;
  void SetBranch(const std::string& branch);

  // A job that ends so counts as not begun.
  void Cancel() { cancelled_ = true; }

 private:
  std::atomic<bool> cancelled_ = false;
  Progress progress_;
  mutable absl::Mutex mutex_;
  std::string branch_ ABSL_GUARDED_BY(mutex_);
};

// Thread-safe.
class Worker {
 public:
  // Has the other services free a repository's data.
  using Free = std::function<absl::Status(const RepositoryRecord&)>;

  // `repositories` must outlive this. `turns` is HostingOptions::index_workers.
  Worker(HostedRepositories& repositories, Tables tables, Free free, int turns);

  // Runs a job, and writes how it went to the catalog. Fails only if that write does.
  absl::Status Run(const std::string& id, Task& task);
  // Asks for a job, unless the repository is known to be in sync. Tells whether it did.
  bool Poll(const RepositoryRecord& record, Task& task);

 private:
  // So many may hold one at once.
  class Turns {
   public:
    explicit Turns(int count) : free_(count) {}
    absl::Status Take(const Progress& progress);
    void Give();

   private:
    absl::Mutex mutex_;
    int free_ ABSL_GUARDED_BY(mutex_);
  };

  absl::StatusOr<SyncOutcome> Index(const RepositoryRecord& record, bool full, Task& task);
  absl::Status Remove(const RepositoryRecord& record, Task& task);

  HostedRepositories& repositories_;
  const Tables tables_;
  const Free free_;
  // A whole repository may take minutes, which no push should wait for.
  Turns turns_for_all_files_;
  Turns turns_for_changes_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_HOSTING_WORKER_H_
