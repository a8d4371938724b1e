// Starts the jobs and polls that are due for this worker's repositories, each on a thread of its
// own.
//
// Each host has a few places for each kind of task. So neither a host that hangs, nor many first
// indexes, nor many failing repositories can take the places that a push needs.
#ifndef CODELORE_SERVICES_INGEST_HOSTING_SCHEDULER_H_
#define CODELORE_SERVICES_INGEST_HOSTING_SCHEDULER_H_

#include <atomic>
#include <map>
#include <memory>
#include <string>
#include <thread>

#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "services/ingest/hosting/directory.h"
#include "services/ingest/hosting/job_feed.h"
#include "services/ingest/hosting/options.h"
#include "services/ingest/hosting/worker.h"

namespace codelore::ingest {

// It works from when it is made. Thread-safe.
class Scheduler {
 public:
  // The references must outlive this.
  Scheduler(Worker& worker, HostedRepositories& repositories, Directory& directory, Tables tables,
            std::unique_ptr<JobFeed> feed, const HostingOptions& options);
  ~Scheduler();

  // For a job that has been stored.
  void Announce(const std::string& id) { feed_->Announce(id); }

  // Cancels all tasks, and does not wait for them.
  void Stop();

 private:
  enum class Kind { kPoll, kFirstIndex, kUpdate, kRetry };
  using Jobs = std::map<std::string, Row<JobRecord>>;

  struct Running {
    RecordPointer record;
    Kind kind;
    std::string host;
    Task task;
    // What the catalog was last told, and when. The start counts as that.
    std::string told;
    absl::Time told_at;
    // Read `status` only when it is done.
    std::atomic<bool> done = false;
    absl::Status status;
    std::jthread thread;
  };

  void Wake();
  void Loop();
  // These run on the loop's thread. They lower `next_round_` to when they have more to do.
  absl::Status Round();
  void Reap();
  void Supervise(const Directory::Records& records, const Jobs& jobs);
  void StartJobs(const Directory::Records& records, const Jobs& jobs);
  void StartPolls(const Directory::Records& records, const Jobs& jobs);
  void Measure(const Directory::Records& records, const Jobs& jobs) const;
  bool TryToStart(const RecordPointer& record, Kind kind);
  void Perform(Running& running);

  Worker& worker_;
  HostedRepositories& repositories_;
  Directory& directory_;
  const Tables tables_;
  const absl::Duration poll_interval_;
  const int niceness_;

  absl::Mutex mutex_;
  bool woken_ ABSL_GUARDED_BY(mutex_) = false;
  std::atomic<bool> stopped_ = false;

  // Only the loop's thread uses these.
  absl::Time next_round_;
  absl::Time next_tidying_;
  // By repository and whether it is a poll, since a job must not wait for a poll that hangs.
  std::map<std::pair<std::string, bool>, Running> running_;
  absl::flat_hash_map<std::string, absl::Time> next_polls_;
  // For a job whose end could not be written.
  absl::flat_hash_map<std::string, absl::Time> pauses_;

  const std::unique_ptr<JobFeed> feed_;
  std::thread loop_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_HOSTING_SCHEDULER_H_
