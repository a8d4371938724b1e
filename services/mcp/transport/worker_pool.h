// Runs blocking jobs on threads that are started as they are needed.
#ifndef CODELORE_SERVICES_MCP_TRANSPORT_WORKER_POOL_H_
#define CODELORE_SERVICES_MCP_TRANSPORT_WORKER_POOL_H_

#include <cstddef>
#include <deque>
#include <functional>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"

namespace codelore::mcp {

// One thread submits jobs, and destroys the pool.
class WorkerPool {
 public:
  WorkerPool(size_t max_threads, size_t max_waiting)
      : max_threads_(max_threads), max_waiting_(max_waiting) {}
  // Returns when all jobs are done.
  ~WorkerPool();

  // Blocks while `max_waiting` jobs wait for a thread.
  void Submit(std::function<void()> job);

 private:
  void Work();
  bool HasRoom() const ABSL_SHARED_LOCKS_REQUIRED(mutex_);
  bool HasJobOrEnds() const ABSL_SHARED_LOCKS_REQUIRED(mutex_);

  const size_t max_threads_;
  const size_t max_waiting_;
  std::vector<std::thread> threads_;

  absl::Mutex mutex_;
  std::deque<std::function<void()>> waiting_ ABSL_GUARDED_BY(mutex_);
  size_t running_ ABSL_GUARDED_BY(mutex_) = 0;
  bool ending_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_TRANSPORT_WORKER_POOL_H_
