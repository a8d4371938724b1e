// Lets only a few calls start at a time, and the rest in the order of their arrival. Were all to
// run at once, they would share the cores with the threads that refuse the surplus, and a refusal
// would take as long as an answer.
//
// A call gives up its place when it ends or has held it for a while, so calls that last, such as
// uploads and backups, keep nobody out. Thread-safe.
#ifndef CODELORE_SERVICES_MCP_GATEWAY_TURNSTILE_H_
#define CODELORE_SERVICES_MCP_GATEWAY_TURNSTILE_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace codelore::mcp {

class Turnstile {
 public:
  using Ticket = uint64_t;

  Turnstile(size_t places, absl::Duration longest_hold)
      : places_(places), longest_hold_(longest_hold) {}

  // Waits for a place. Each ticket needs its Leave.
  Ticket Enter();
  void Leave(Ticket ticket);

  size_t waiting() const;

 private:
  const size_t places_;
  const absl::Duration longest_hold_;
  mutable absl::Mutex mutex_;
  // Only the first watches for a place, so that a departure wakes one thread.
  std::deque<absl::CondVar*> waiting_ ABSL_GUARDED_BY(mutex_);
  // When each place lapses, the earliest first.
  std::map<Ticket, absl::Time> held_ ABSL_GUARDED_BY(mutex_);
  Ticket next_ticket_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_GATEWAY_TURNSTILE_H_
