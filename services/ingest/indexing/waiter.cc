#include "services/ingest/indexing/waiter.h"

#include <algorithm>
#include <utility>

#include "absl/time/clock.h"
#include "lib/status/macros.h"

namespace codelore::ingest {
namespace {

constexpr absl::Duration kCheckInterval = absl::Milliseconds(20);

constexpr absl::Duration kLongestPause = absl::Milliseconds(250);

// Each call needs a scan of its own, so a caller who never sat one out would never get an answer.
constexpr absl::Duration kPatienceWithScans = absl::Seconds(15);

}  // namespace

v1::IndexProgress Describe(const Progress& progress) {
  constexpr std::string_view kPhases[] = {"scanning", "parsing",  "linking",
                                          "storing",  "fetching", "waiting"};
  v1::IndexProgress description;
  description.set_phase(kPhases[static_cast<size_t>(progress.phase.load())]);
  description.set_files_done(progress.files_done);
  // Linking also reaches files that did not change.
  description.set_files_total(std::max<uint32_t>(progress.files_total, description.files_done()));
  return description;
}

Waiter::Waiter(std::function<absl::Status()> check_alive, absl::Duration patience)
    : check_alive_(std::move(check_alive)),
      start_(absl::Now()),
      patience_(patience == absl::ZeroDuration() ? absl::InfiniteDuration() : patience) {}

absl::StatusOr<Resolution> Waiter::Await(JobQueue& queue, std::string key, JobQueue::Join join,
                                         JobQueue::Work work) {
  AddWork(queue.progress(), -1);
  const auto job = queue.Submit(std::move(key), join, std::move(work));
  const absl::Status waited = WaitFor(*job, queue.progress());
  AddWork(queue.progress(), 1);
  RETURN_IF_ERROR(waited);
  return job->result;
}

absl::Status Waiter::Pause(const v1::IndexProgress& progress) {
  RETURN_IF_ERROR(check_alive_());
  const absl::Duration waited = absl::Now() - start_;
  if (waited >= patience_) {
    gave_up_at_ = progress;
    return absl::DeadlineExceededError("indexing goes on");
  }
  absl::SleepFor(
      std::min(std::clamp(waited / 4, kCheckInterval, kLongestPause), patience_ - waited));
  return absl::OkStatus();
}

absl::Status Waiter::WaitFor(const JobQueue::Job& job, const Progress& progress) {
  while (!job.done.WaitForNotificationWithTimeout(std::min(kCheckInterval, patience_))) {
    RETURN_IF_ERROR(check_alive_());
    const absl::Duration waited = absl::Now() - start_;
    if (waited < patience_) continue;
    if (progress.phase == Phase::kScanning && waited < kPatienceWithScans) continue;
    gave_up_at_ = Describe(progress);
    return absl::DeadlineExceededError("indexing goes on");
  }
  return absl::OkStatus();
}

void Waiter::AddWork(const Progress& progress, uint32_t times) {
  work_.set_files_changed(work_.files_changed() + times * progress.files_changed);
  work_.set_files_parsed(work_.files_parsed() + times * progress.files_parsed);
  work_.set_files_linked(work_.files_linked() + times * progress.files_linked);
  work_.set_milliseconds(work_.milliseconds() + times * progress.milliseconds);
}

}  // namespace codelore::ingest
