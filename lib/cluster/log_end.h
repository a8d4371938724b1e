// Finds where a partition's log ends, which is how a replica knows that it is current.
#ifndef CODELORE_LIB_CLUSTER_LOG_END_H_
#define CODELORE_LIB_CLUSTER_LOG_END_H_

#include <cstdint>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "lib/cluster/log.h"

namespace codelore::cluster {

// Thread-safe. Callers that arrive during one question to the broker share the next.
class LogEnd {
 public:
  LogEnd(const Log* log, int partition) : log_(*log), partition_(partition) {}

  // A position after every write that was acknowledged before the call.
  absl::StatusOr<uint64_t> Ask(absl::Duration patience);
  // The last result of Ask.
  absl::StatusOr<uint64_t> Last() const;
  // Its failure, if the one before failed too. One alone may be a slow moment of the broker.
  absl::Status LastingFailure() const;
  // Whether the last result is old enough for another Ask, which is sooner if it failed.
  bool IsStale() const;

 private:
  const Log& log_;
  const int partition_;
  mutable absl::Mutex mutex_;
  uint64_t begun_ ABSL_GUARDED_BY(mutex_) = 0;
  uint64_t answered_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::StatusOr<uint64_t> last_ ABSL_GUARDED_BY(mutex_) = 0;
  uint64_t failures_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::Time answered_at_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
};

}  // namespace codelore::cluster

#endif  // CODELORE_LIB_CLUSTER_LOG_END_H_
