// Keeps the collector away from what readers and writers are using.
//
// Whoever is about to rely on a stored thing holds it first, and only then checks that it is there.
// A collection excludes Hold from start to end. So each Hold comes either before a collection,
// which then keeps the thing, or after it, and then the check tells the truth.
#ifndef CODELORE_SERVICES_GRAPH_STORE_LEASES_H_
#define CODELORE_SERVICES_GRAPH_STORE_LEASES_H_

#include <cstdint>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "lib/hash/hash.h"
#include "lib/storage/journal.h"
#include "lib/storage/key.h"

namespace codelore::graph {

// Thread-safe. Leases end with the process, as do their holders' calls.
class Leases {
 public:
  using IsHeld = absl::FunctionRef<bool(std::string_view key)>;

  static constexpr absl::Duration kPeriod = absl::Hours(1);

  explicit Leases(storage::EmbeddedJournal::Clock clock) : clock_(std::move(clock)) {}

  // For kPeriod from now. Waits while a collection runs.
  void Hold(const storage::Key& key) {
    const absl::MutexLock lock(mutex_);
    ends_[Hash64(key.bytes())] = clock_() + kPeriod;
  }

  // `collect` must not call Hold.
  absl::Status Exclude(absl::FunctionRef<absl::Status(IsHeld)> collect) {
    const absl::MutexLock lock(mutex_);
    absl::erase_if(ends_, [now = clock_()](const auto& lease) { return lease.second <= now; });
    ends_.rehash(0);
    return collect([&ends = ends_](std::string_view key) { return ends.contains(Hash64(key)); });
  }

 private:
  const storage::EmbeddedJournal::Clock clock_;
  absl::Mutex mutex_;
  // By the hash of the key. A collision only keeps something longer.
  absl::flat_hash_map<uint64_t, absl::Time> ends_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_LEASES_H_
