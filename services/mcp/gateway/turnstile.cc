#include "services/mcp/gateway/turnstile.h"

#include "absl/time/clock.h"

namespace codelore::mcp {

Turnstile::Ticket Turnstile::Enter() {
  absl::CondVar turn;
  const absl::MutexLock lock(mutex_);
  waiting_.push_back(&turn);
  while (waiting_.front() != &turn) turn.Wait(&mutex_);
  while (held_.size() >= places_) {
    const auto [oldest, lapses] = *held_.begin();
    if (turn.WaitWithDeadline(&mutex_, lapses)) held_.erase(oldest);
  }
  waiting_.pop_front();
  if (!waiting_.empty()) waiting_.front()->Signal();
  held_[next_ticket_] = absl::Now() + longest_hold_;
  return next_ticket_++;
}

void Turnstile::Leave(Ticket ticket) {
  const absl::MutexLock lock(mutex_);
  if (held_.erase(ticket) > 0 && !waiting_.empty()) waiting_.front()->Signal();
}

size_t Turnstile::waiting() const {
  const absl::MutexLock lock(mutex_);
  return waiting_.size();
}

}  // namespace codelore::mcp
