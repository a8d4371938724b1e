#include "services/ingest/indexing/job_queue.h"

#include <algorithm>
#include <utility>

namespace codelore::ingest {

JobQueue::JobQueue()
    : progress_([this] {
        return cancelled_ ? absl::UnavailableError("indexing was stopped; ask again")
                          : absl::OkStatus();
      }),
      thread_([this] { Run(); }) {}

JobQueue::~JobQueue() {
  Cancel();
  {
    const absl::MutexLock lock(mutex_);
    closing_ = true;
  }
  thread_.join();
}

std::shared_ptr<const JobQueue::Job> JobQueue::Submit(std::string key, Join join, Work work) {
  const absl::MutexLock lock(mutex_);
  if (join == Join::kEvenIfBegun && running_ && running_->key == key) return running_;
  const auto same = std::ranges::find(waiting_, key, &Job::key);
  if (same != waiting_.end()) return *same;
  return waiting_.emplace_back(std::make_shared<Job>(std::move(key), std::move(work)));
}

bool JobQueue::Busy() const {
  const absl::MutexLock lock(mutex_);
  return running_ || !waiting_.empty();
}

size_t JobQueue::Waiting() const {
  const absl::MutexLock lock(mutex_);
  return waiting_.size();
}

void JobQueue::Stop() {
  Cancel();
  const auto idle = [this]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) { return running_ == nullptr; };
  const absl::MutexLock lock(mutex_, absl::Condition(&idle));
}

void JobQueue::Run() {
  const auto ready = [this]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return closing_ || !waiting_.empty();
  };
  while (true) {
    std::shared_ptr<Job> job;
    {
      const absl::MutexLock lock(mutex_, absl::Condition(&ready));
      if (waiting_.empty()) return;
      job = running_ = std::move(waiting_.front());
      waiting_.pop_front();
    }
    const absl::Status alive = progress_.CheckAlive();
    job->result = alive.ok() ? job->work(progress_) : alive;
    progress_.Begin(Phase::kScanning);
    {
      const absl::MutexLock lock(mutex_);
      running_ = nullptr;
    }
    job->done.Notify();
  }
}

}  // namespace codelore::ingest
