// A value of the catalog's that the gateway needs for every call.
#ifndef CODELORE_SERVICES_MCP_GATEWAY_CACHED_H_
#define CODELORE_SERVICES_MCP_GATEWAY_CACHED_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"

namespace codelore::mcp {

// Counts the changes to tokens and repositories that passed any gateway of this process, so that
// here they hold at once.
inline std::atomic<uint64_t> catalog_changes = 0;

// It is read again after a second. While the catalog cannot be reached the last value serves for a
// minute, so that a restart or a fail-over does not turn callers away. Thread-safe.
template <typename Value>
class Cached {
 public:
  using Result = absl::StatusOr<std::shared_ptr<const Value>>;
  using Read = absl::FunctionRef<absl::StatusOr<Value>(absl::Duration timeout)>;

  static constexpr absl::Duration kFresh = absl::Seconds(1);

  // One caller reads while the others wait. NOT_FOUND is an answer, and ends the last value.
  Result Get(Read read, absl::Duration max_age = kFresh) {
    const absl::MutexLock lock(mutex_);
    const uint64_t changes = catalog_changes;
    const absl::Time now = absl::Now();
    const absl::Duration pause = read_ == tried_ ? max_age : kFresh;
    if (changes == changes_ && now >= tried_ && now - tried_ < pause) return result_;

    const bool can_fall_back = result_.ok() && changes == changes_ && now - read_ < kUsable;
    absl::StatusOr<Value> value = read(absl::Seconds(can_fall_back ? 2 : 10));
    tried_ = absl::Now();
    changes_ = changes;
    if (value.ok()) {
      result_ = std::make_shared<const Value>(*std::move(value));
      read_ = tried_;
    } else if (!can_fall_back || absl::IsNotFound(value.status())) {
      result_ = value.status();
    }
    return result_;
  }

 private:
  static constexpr absl::Duration kUsable = absl::Minutes(1);

  absl::Mutex mutex_;
  Result result_ ABSL_GUARDED_BY(mutex_);
  uint64_t changes_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::Time tried_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
  absl::Time read_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_GATEWAY_CACHED_H_
