// Admits calls within the limits of a front door and of each caller. Thread-safe.
#ifndef CODELORE_SERVICES_MCP_GATEWAY_LIMITER_H_
#define CODELORE_SERVICES_MCP_GATEWAY_LIMITER_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "services/mcp/gateway/options.h"

namespace codelore::mcp {

// A refusal is immediate. Each Enter that succeeds needs its Leave.
class Limiter {
 public:
  Limiter(int max_calls, const CallerLimits& limits) : max_calls_(max_calls), limits_(limits) {}

  // UNAVAILABLE if too many calls run.
  absl::Status EnterServer();
  void LeaveServer();

  // UNAVAILABLE if a large request would take too much memory, with those that are being served.
  absl::Status EnterWith(int64_t request_bytes);
  void LeaveWith(int64_t request_bytes);

  // RESOURCE_EXHAUSTED past the principal's rate or concurrency.
  absl::Status EnterAs(const std::string& principal);
  void LeaveAs(const std::string& principal);

 private:
  using Clock = std::chrono::steady_clock;

  struct Account {
    // Each call moves it on by its share of a second, from no earlier than the present.
    Clock::time_point paid_until;
    int running = 0;
  };

  const int max_calls_;
  const CallerLimits limits_;
  std::atomic<int> running_ = 0;
  std::atomic<int64_t> bytes_ = 0;
  absl::Mutex mutex_;
  absl::flat_hash_map<std::string, Account> accounts_ ABSL_GUARDED_BY(mutex_);
  Clock::time_point next_sweep_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_GATEWAY_LIMITER_H_
