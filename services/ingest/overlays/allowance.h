// How much each principal may still send.
#ifndef CODELORE_SERVICES_INGEST_OVERLAYS_ALLOWANCE_H_
#define CODELORE_SERVICES_INGEST_OVERLAYS_ALLOWANCE_H_

#include <cstddef>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace codelore::ingest {

// Thread-safe.
class Allowance {
 public:
  // RESOURCE_EXHAUSTED, and nothing is spent, past kMostLayerBytesAnHour. What was spent comes back
  // evenly.
  absl::Status Spend(const std::string& principal, size_t bytes, absl::Time now)
      ABSL_LOCKS_EXCLUDED(mutex_);

 private:
  absl::Mutex mutex_;
  // When each has all of it again.
  absl::flat_hash_map<std::string, absl::Time> whole_at_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_OVERLAYS_ALLOWANCE_H_
