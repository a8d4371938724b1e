#include "services/ingest/hosting/scheduler.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/random/random.h"
#include "absl/time/clock.h"
#include "lib/logging/logging.h"
#include "lib/metrics/metrics.h"
#include "lib/parallel/priority.h"
#include "services/ingest/sources/location.h"

namespace codelore::ingest {
namespace {

// For each host and kind, and for all together.
constexpr int kPlaces = 8;
constexpr size_t kMostTasks = 256;

// It catches the jobs whose announcement was lost.
constexpr absl::Duration kLongestRest = absl::Seconds(5);
constexpr absl::Duration kRestWhileBusy = absl::Seconds(1);
constexpr absl::Duration kRestWhilePollsWait = absl::Milliseconds(250);
constexpr absl::Duration kPauseAfterLostWrite = absl::Seconds(3);
constexpr absl::Duration kTidyingPeriod = absl::Seconds(15);

// Whether a task that began with one record is of no use under the other.
bool Supersedes(const RepositoryRecord& now, const RepositoryRecord& began) {
  return now.removing() != began.removing() || now.url() != began.url() ||
         now.credential() != began.credential() || now.added_at() != began.added_at();
}

}  // namespace

Scheduler::Scheduler(Worker& worker, HostedRepositories& repositories, Directory& directory,
                     Tables tables, std::unique_ptr<JobFeed> feed, const HostingOptions& options)
    : worker_(worker),
      repositories_(repositories),
      directory_(directory),
      tables_(std::move(tables)),
      poll_interval_(options.poll_interval == absl::ZeroDuration() ? absl::InfiniteDuration()
                                                                   : options.poll_interval),
      niceness_(options.index_niceness),
      feed_(std::move(feed)) {
  feed_->Start([this] { Wake(); });
  loop_ = std::thread([this] { Loop(); });
}

Scheduler::~Scheduler() {
  Stop();
  loop_.join();
}

void Scheduler::Stop() {
  stopped_ = true;
  Wake();
}

void Scheduler::Wake() {
  const absl::MutexLock lock(mutex_);
  woken_ = true;
}

void Scheduler::Loop() {
  bool was_ok = true;
  while (!stopped_) {
    const absl::Status status = Round();
    if (!status.ok()) next_round_ = absl::Now() + kRestWhileBusy;
    if (!status.ok() && was_ok) {
      logging::Write(absl::LogSeverity::kWarning, "jobs wait for the catalog",
                     {{"error", status.message()}});
    }
    was_ok = status.ok();
    const absl::MutexLock lock(mutex_);
    mutex_.AwaitWithDeadline(absl::Condition(&woken_), next_round_);
    woken_ = false;
  }
  for (auto& [key, running] : running_) running.task.Cancel();
  running_.clear();
}

absl::Status Scheduler::Round() {
  // Reaping comes first, so that the jobs that are read show what those tasks wrote.
  Reap();
  ASSIGN_OR_RETURN(Jobs jobs, tables_.All<JobRecord>());
  ASSIGN_OR_RETURN(const auto records, directory_.Latest());
  std::erase_if(jobs, [&](const auto& job) { return !records->contains(job.first); });
  next_round_ = absl::Now() + kLongestRest;
  Supervise(*records, jobs);
  StartJobs(*records, jobs);
  StartPolls(*records, jobs);
  Measure(*records, jobs);
  if (absl::Now() < next_tidying_) return absl::OkStatus();
  repositories_.Tidy(directory_, [end = absl::Now() + kRestWhileBusy] {
    return absl::Now() < end ? absl::OkStatus() : absl::CancelledError("left for later");
  });
  next_tidying_ = absl::Now() + kTidyingPeriod;
  return absl::OkStatus();
}

void Scheduler::Reap() {
  const absl::Time now = absl::Now();
  absl::erase_if(pauses_, [&](const auto& pause) { return pause.second <= now; });
  std::erase_if(running_, [&](const auto& item) {
    const Running& running = item.second;
    if (!running.done) return false;
    if (!running.status.ok()) {
      pauses_[running.record->id()] = now + kPauseAfterLostWrite;
    }
    return true;
  });
}

void Scheduler::Supervise(const Directory::Records& records, const Jobs& jobs) {
  for (auto& [key, running] : running_) {
    const std::string& id = key.first;
    const auto record = records.find(id);
    if (record == records.end() || Supersedes(*record->second, *running.record)) {
      running.task.Cancel();
      continue;
    }
    const auto job = jobs.find(id);
    if (running.kind == Kind::kPoll || job == jobs.end()) continue;
    const ProgressRecord progress = running.task.Describe();
    std::string news = progress.SerializeAsString();
    const absl::Duration silence = absl::Now() - running.told_at;
    next_round_ = std::min(next_round_, absl::Now() + kRestWhileBusy);
    if (silence < (news == running.told ? kLongestRest : kRestWhileBusy)) continue;
    // The condition keeps it from outliving the job.
    Changes changes;
    changes.Require(id, job->second);
    changes.Put(id, progress);
    tables_.WriteOnce(std::move(changes)).IgnoreError();
    running.told = std::move(news);
    running.told_at = absl::Now();
  }
}

void Scheduler::StartJobs(const Directory::Records& records, const Jobs& jobs) {
  std::vector<std::pair<int64_t, std::string>> due;
  for (const auto& [id, job] : jobs) {
    if (running_.contains({id, false}) || !feed_->Owns(id)) continue;
    absl::Time when = absl::FromUnixMicros(job.record.retry_at());
    if (const auto pause = pauses_.find(id); pause != pauses_.end()) {
      when = std::max(when, pause->second);
    }
    if (when > absl::Now()) {
      next_round_ = std::min(next_round_, when);
    } else {
      due.emplace_back(std::max(job.record.requested_at(), job.record.retry_at()), id);
    }
  }
  std::ranges::sort(due);
  for (const auto& [since, id] : due) {
    const RecordPointer& record = records.at(id);
    const bool is_first = record->default_branch().empty() && !record->removing();
    TryToStart(record, jobs.at(id).record.retry_at() != 0 ? Kind::kRetry
                       : is_first                         ? Kind::kFirstIndex
                                                          : Kind::kUpdate);
    next_round_ = std::min(next_round_, absl::Now() + kRestWhileBusy);
  }
}

// A repository that is new to this worker is polled at once, since a webhook may have been missed.
void Scheduler::StartPolls(const Directory::Records& records, const Jobs& jobs) {
  const absl::Time now = absl::Now();
  absl::InsecureBitGen random;
  // The chance part spreads the polls over the interval.
  const auto later = [&] { return now + poll_interval_ * absl::Uniform(random, 0.8, 1.0); };
  absl::erase_if(next_polls_, [&](const auto& poll) { return !records.contains(poll.first); });
  std::vector<std::pair<absl::Time, std::string>> due;
  for (const auto& [id, record] : records) {
    if (!feed_->Owns(id)) continue;
    absl::Time& next = next_polls_.try_emplace(id, now).first->second;
    if (jobs.contains(id) || running_.contains({id, true})) next = later();
    if (next <= now) due.emplace_back(next, id);
    next_round_ = std::min(next_round_, std::max(next, now + kRestWhilePollsWait));
  }
  std::ranges::sort(due);
  for (const auto& [since, id] : due) {
    if (TryToStart(records.at(id), Kind::kPoll)) next_polls_[id] = later();
  }
}

void Scheduler::Measure(const Directory::Records& records, const Jobs& jobs) const {
  static const metrics::Gauge owned("codelore_repositories", "Repositories of this worker.");
  static const metrics::Gauge failing("codelore_repositories_failing",
                                      "Repositories whose last job failed.");
  static const metrics::Gauge depth("codelore_index_queue_depth",
                                    "Jobs that wait or run, without those that have failed.");
  static const metrics::Gauge lag("codelore_index_lag_seconds", "The age of the oldest of those.");
  owned.Set(
      std::ranges::count_if(records, [&](const auto& item) { return feed_->Owns(item.first); }));
  int failed = 0;
  int waiting = 0;
  absl::Duration oldest;
  for (const auto& [id, job] : jobs) {
    if (!feed_->Owns(id)) continue;
    ++(job.record.failures() > 0 ? failed : waiting);
    if (job.record.failures() > 0) continue;
    oldest = std::max(oldest, absl::Now() - absl::FromUnixMicros(job.record.requested_at()));
  }
  failing.Set(failed);
  depth.Set(waiting);
  lag.Set(absl::ToDoubleSeconds(oldest));
}

bool Scheduler::TryToStart(const RecordPointer& record, Kind kind) {
  if (running_.size() >= kMostTasks) return false;
  const std::string origin = NormalizeOrigin(record->url());
  std::string host = origin.substr(0, origin.find('/'));
  const auto is_alike = [&](const auto& item) {
    return item.second.kind == kind && item.second.host == host;
  };
  if (std::ranges::count_if(running_, is_alike) >= kPlaces) return false;
  Running& running = running_[{record->id(), kind == Kind::kPoll}];
  running.record = record;
  running.kind = kind;
  running.host = std::move(host);
  running.told_at = absl::Now();
  running.thread = std::jthread([this, &running] { Perform(running); });
  return true;
}

void Scheduler::Perform(Running& running) {
  LowerPriority(niceness_);
  bool has_news = true;
  if (running.kind == Kind::kPoll) {
    has_news = worker_.Poll(*running.record, running.task);
  } else {
    running.status = worker_.Run(running.record->id(), running.task);
    if (!running.status.ok()) {
      logging::Write(absl::LogSeverity::kWarning, "the end of a job could not be stored",
                     {{"repository", running.record->name()}, {"error", running.status.message()}});
    }
  }
  running.done = true;
  if (has_news) Wake();
}

}  // namespace codelore::ingest
