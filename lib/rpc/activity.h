// Observes a server's calls to Codelore's own services. Health checks and reflection do not count.
#ifndef CODELORE_LIB_RPC_ACTIVITY_H_
#define CODELORE_LIB_RPC_ACTIVITY_H_

#include <memory>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "lib/metrics/metrics.h"

namespace grpc::experimental {
class ServerInterceptorFactoryInterface;
}  // namespace grpc::experimental

namespace codelore::rpc {

// Thread-safe. It must outlive the server.
class Activity {
 public:
  // `name` is as in ServerOptions.
  explicit Activity(const std::string& name);

  // Its interceptors call CountCalls, and record each method's statuses and durations as metrics.
  // In a process that logs they also see to it that each call has a request id, and log its end.
  std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface> MakeInterceptorFactory();

  void CountCalls(int change);

  // The time since the last call ended; zero while one runs.
  absl::Duration IdleFor() const;

 private:
  const std::string name_;
  const metrics::Gauge in_flight_;
  mutable absl::Mutex mutex_;
  int running_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::Time last_change_ ABSL_GUARDED_BY(mutex_) = absl::Now();
};

}  // namespace codelore::rpc

#endif  // CODELORE_LIB_RPC_ACTIVITY_H_
