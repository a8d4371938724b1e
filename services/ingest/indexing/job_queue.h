// Runs indexing jobs one at a time on a thread of its own, so that a job outlives the deadlines of
// those who wait for it.
#ifndef CODELORE_SERVICES_INGEST_INDEXING_JOB_QUEUE_H_
#define CODELORE_SERVICES_INGEST_INDEXING_JOB_QUEUE_H_

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/synchronization/notification.h"
#include "proto/v1/common.pb.h"
#include "proto/v1/ingest.pb.h"
#include "proto/v1/snapshot.pb.h"
#include "services/ingest/indexing/progress.h"

namespace codelore::ingest {

// The snapshot to ask, and what else a caller is told.
struct Resolution {
  v1::RefState state;
  // The repository's config over the defaults.
  v1::Settings repository_settings;
  bool watching = false;
  std::vector<std::string> warnings;
  std::vector<v1::Dependency> dependencies;
};

// Thread-safe.
class JobQueue {
 public:
  using Work = std::function<absl::StatusOr<Resolution>(Progress&)>;

  struct Job {
    std::string key;
    Work work;
    absl::Notification done;
    // Read it only when done.
    absl::StatusOr<Resolution> result = absl::UnknownError("the job has not run");
  };

  // A job that has begun may have missed what the caller wrote before calling.
  enum class Join { kIfNotBegun, kEvenIfBegun };

  JobQueue();
  ~JobQueue();

  // Joins a job with the same key, or else adds one.
  std::shared_ptr<const Job> Submit(std::string key, Join join, Work work);

  // Of the job that runs.
  const Progress& progress() const { return progress_; }

  bool Busy() const;
  // How many jobs have not begun.
  size_t Waiting() const;

  // Makes all jobs, present and future, end with UNAVAILABLE. It does not wait for that.
  void Cancel() { cancelled_ = true; }

  // Cancels, and returns when no work runs or ever will.
  void Stop();

 private:
  void Run();

  std::atomic<bool> cancelled_ = false;
  Progress progress_;
  mutable absl::Mutex mutex_;
  std::deque<std::shared_ptr<Job>> waiting_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<Job> running_ ABSL_GUARDED_BY(mutex_);
  bool closing_ ABSL_GUARDED_BY(mutex_) = false;
  std::thread thread_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_INDEXING_JOB_QUEUE_H_
