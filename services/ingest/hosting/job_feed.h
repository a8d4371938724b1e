// How workers share the jobs, and hear of new ones.
//
// The jobs themselves are rows of the catalog, so a feed may lose or repeat a message, and may
// briefly give a repository to two workers or to none.
#ifndef CODELORE_SERVICES_INGEST_HOSTING_JOB_FEED_H_
#define CODELORE_SERVICES_INGEST_HOSTING_JOB_FEED_H_

#include <functional>
#include <string>
#include <utility>

namespace codelore::ingest {

// Thread-safe, once started.
class JobFeed {
 public:
  virtual ~JobFeed() = default;

  // Until it is destroyed, calls `wake` when a job of this worker is announced, and when the worker
  // gains repositories.
  virtual void Start(std::function<void()> wake) = 0;

  // Tells the worker that owns the repository that it has a job.
  virtual void Announce(const std::string& repository) = 0;

  // Whether this worker is the one that polls the repository and does its jobs.
  virtual bool Owns(const std::string& repository) const = 0;
};

// For a server with one worker.
class SoleWorkerFeed final : public JobFeed {
 public:
  void Start(std::function<void()> wake) override { wake_ = std::move(wake); }
  void Announce(const std::string& /*repository*/) override { wake_(); }
  bool Owns(const std::string& /*repository*/) const override { return true; }

 private:
  std::function<void()> wake_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_HOSTING_JOB_FEED_H_
