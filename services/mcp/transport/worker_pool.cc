#include "services/mcp/transport/worker_pool.h"

#include <algorithm>
#include <utility>

namespace codelore::mcp {

WorkerPool::~WorkerPool() {
  {
    absl::MutexLock lock(mutex_);
    ending_ = true;
  }
  for (std::thread& thread : threads_) thread.join();
}

void WorkerPool::Submit(std::function<void()> job) {
  absl::MutexLock lock(mutex_, absl::Condition(this, &WorkerPool::HasRoom));
  waiting_.push_back(std::move(job));
  if (threads_.size() < std::min(max_threads_, running_ + waiting_.size())) {
    threads_.emplace_back(&WorkerPool::Work, this);
  }
}

void WorkerPool::Work() {
  absl::MutexLock lock(mutex_);
  while (true) {
    mutex_.Await(absl::Condition(this, &WorkerPool::HasJobOrEnds));
    if (waiting_.empty()) return;
    const std::function<void()> job = std::move(waiting_.front());
    waiting_.pop_front();
    ++running_;
    mutex_.unlock();
    job();
    mutex_.lock();
    --running_;
  }
}

bool WorkerPool::HasRoom() const { return waiting_.size() < max_waiting_; }

bool WorkerPool::HasJobOrEnds() const { return !waiting_.empty() || ending_; }

}  // namespace codelore::mcp
