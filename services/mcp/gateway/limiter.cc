#include "services/mcp/gateway/limiter.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace codelore::mcp {
namespace {

constexpr std::chrono::seconds kSavings(5);
constexpr std::chrono::minutes kSweepPeriod(1);
// Up to this size a request always passes, so that uploads cannot crowd out questions.
constexpr int64_t kSmallRequestBytes = 1 << 20;
constexpr int64_t kMaxBytesInFlight = 128 << 20;

absl::Status Overloaded() {
  return absl::UnavailableError("the server is overloaded; try again shortly");
}

}  // namespace

absl::Status Limiter::EnterServer() {
  if (++running_ <= max_calls_ || max_calls_ == 0) return absl::OkStatus();
  --running_;
  return Overloaded();
}

void Limiter::LeaveServer() { --running_; }

absl::Status Limiter::EnterWith(int64_t request_bytes) {
  const int64_t in_flight = bytes_ += request_bytes;
  if (in_flight <= kMaxBytesInFlight || request_bytes <= kSmallRequestBytes) {
    return absl::OkStatus();
  }
  bytes_ -= request_bytes;
  return Overloaded();
}

void Limiter::LeaveWith(int64_t request_bytes) { bytes_ -= request_bytes; }

absl::Status Limiter::EnterAs(const std::string& principal) {
  const Clock::time_point now = Clock::now();
  const absl::MutexLock lock(mutex_);
  if (now >= next_sweep_) {
    next_sweep_ = now + kSweepPeriod;
    absl::erase_if(accounts_, [now](const auto& entry) {
      return entry.second.running == 0 && entry.second.paid_until <= now;
    });
  }
  Account& account = accounts_[principal];
  if (limits_.concurrent_calls != 0 && account.running >= limits_.concurrent_calls) {
    return absl::ResourceExhaustedError(absl::StrCat("a caller may have ", limits_.concurrent_calls,
                                                     " calls at once; try again shortly"));
  }
  if (limits_.calls_per_second != 0) {
    const Clock::time_point paid_until =
        std::max(account.paid_until, now) +
        Clock::duration(std::chrono::seconds(1)) / limits_.calls_per_second;
    if (paid_until > now + kSavings) {
      return absl::ResourceExhaustedError(absl::StrCat(
          "a caller may make ", limits_.calls_per_second, " calls a second; try again shortly"));
    }
    account.paid_until = paid_until;
  }
  ++account.running;
  return absl::OkStatus();
}

void Limiter::LeaveAs(const std::string& principal) {
  const absl::MutexLock lock(mutex_);
  --accounts_[principal].running;
}

}  // namespace codelore::mcp
