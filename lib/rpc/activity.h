// Observes a server's calls to Codelore's own services. Health checks and reflection do not count.
#ifndef CODELORE_LIB_RPC_ACTIVITY_H_
#define CODELORE_LIB_RPC_ACTIVITY_H_

#include <memory>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"

namespace grpc::experimental {
class ServerInterceptorFactoryInterface;
}  // namespace grpc::experimental

namespace codelore::rpc {

// Thread-safe. It must outlive the server.
class Activity {
 public:
  // Its interceptors call CountCalls, and record each method's statuses and durations as metrics.
  std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface> MakeInterceptorFactory();

  void CountCalls(int change);

  // The time since the last call ended; zero while one runs.
  absl::Duration IdleFor() const;

 private:
  mutable absl::Mutex mutex_;
  int running_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::Time last_change_ ABSL_GUARDED_BY(mutex_) = absl::Now();
};

}  // namespace codelore::rpc

#endif  // CODELORE_LIB_RPC_ACTIVITY_H_
