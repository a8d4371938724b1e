// One caller's wait for indexing jobs. Not thread-safe.
#ifndef CODELORE_SERVICES_INGEST_INDEXING_WAITER_H_
#define CODELORE_SERVICES_INGEST_INDEXING_WAITER_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "proto/v1/ingest.pb.h"
#include "services/ingest/indexing/job_queue.h"

namespace codelore::ingest {

v1::IndexProgress Describe(const Progress& progress);

class Waiter {
 public:
  // `check_alive` fails once the caller is gone. A `patience` of zero has no end.
  Waiter(std::function<absl::Status()> check_alive, absl::Duration patience);

  // Submits a job and waits for it. If patience runs out this fails and sets `gave_up_at`; the job
  // goes on.
  absl::StatusOr<Resolution> Await(JobQueue& queue, std::string key, JobQueue::Join join,
                                   JobQueue::Work work);

  // For work that goes on elsewhere and has come so far: sleeps a little, or fails as Await does.
  absl::Status Pause(const v1::IndexProgress& progress);

  const std::optional<v1::IndexProgress>& gave_up_at() const { return gave_up_at_; }

  // What was indexed during the waits.
  const v1::IndexWork& work() const { return work_; }

 private:
  absl::Status WaitFor(const JobQueue::Job& job, const Progress& progress);
  void AddWork(const Progress& progress, uint32_t times);

  const std::function<absl::Status()> check_alive_;
  const absl::Time start_;
  const absl::Duration patience_;
  std::optional<v1::IndexProgress> gave_up_at_;
  v1::IndexWork work_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_INDEXING_WAITER_H_
