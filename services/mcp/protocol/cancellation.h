// Lets one thread interrupt the work of another.
#ifndef CODELORE_SERVICES_MCP_PROTOCOL_CANCELLATION_H_
#define CODELORE_SERVICES_MCP_PROTOCOL_CANCELLATION_H_

#include <functional>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"

namespace codelore::mcp {

// Thread-safe.
class Cancellation {
 public:
  void Cancel() {
    absl::MutexLock lock(mutex_);
    cancelled_ = true;
    if (interrupt_) interrupt_();
  }

  bool cancelled() const {
    absl::MutexLock lock(mutex_);
    return cancelled_;
  }

  // `interrupt` runs on cancellation, or at once if that has happened. It must not block. Once this
  // returns, the one before it (or any, given nullptr) no longer runs.
  void SetInterrupt(std::function<void()> interrupt) {
    absl::MutexLock lock(mutex_);
    interrupt_ = std::move(interrupt);
    if (cancelled_ && interrupt_) interrupt_();
  }

 private:
  mutable absl::Mutex mutex_;
  bool cancelled_ ABSL_GUARDED_BY(mutex_) = false;
  std::function<void()> interrupt_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_PROTOCOL_CANCELLATION_H_
