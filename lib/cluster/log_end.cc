#include "lib/cluster/log_end.h"

#include "absl/time/clock.h"

namespace codelore::cluster {
namespace {

constexpr absl::Duration kLife = absl::Seconds(5);
constexpr absl::Duration kLifeOfFailure = absl::Milliseconds(300);

}  // namespace

absl::StatusOr<uint64_t> LogEnd::Ask(absl::Duration patience) {
  {
    const absl::MutexLock lock(mutex_);
    // A question that is under way may have been answered before this call began.
    const uint64_t needed = begun_ + 1;
    const auto can_go_on = [&]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
      return answered_ >= needed || answered_ == begun_;
    };
    mutex_.Await(absl::Condition(&can_go_on));
    if (answered_ >= needed) return last_;
    ++begun_;
  }
  const auto extent = log_.kafka->admin->ExtentOf(log_.topic, partition_, patience);
  const absl::MutexLock lock(mutex_);
  ++answered_;
  answered_at_ = absl::Now();
  failures_ = extent.ok() ? 0 : failures_ + 1;
  if (!extent.ok()) return last_ = absl::UnavailableError(extent.status().message());
  return last_ = extent->end;
}

absl::StatusOr<uint64_t> LogEnd::Last() const {
  const absl::MutexLock lock(mutex_);
  return last_;
}

absl::Status LogEnd::LastingFailure() const {
  const absl::MutexLock lock(mutex_);
  return failures_ > 1 ? last_.status() : absl::OkStatus();
}

bool LogEnd::IsStale() const {
  const absl::MutexLock lock(mutex_);
  return absl::Now() - answered_at_ > (last_.ok() ? kLife : kLifeOfFailure);
}

}  // namespace codelore::cluster
