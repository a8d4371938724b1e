#include "services/ingest/indexing/job_queue.h"

#include "lib/status/testing.h"
#include "services/ingest/indexing/waiter.h"

namespace codelore::ingest {
namespace {

using Join = JobQueue::Join;

class JobQueueTest : public testing::Test {
 protected:
  // Parses until released.
  JobQueue::Work Blocking() {
    return [this](Progress& progress) {
      progress.Begin(Phase::kParsing, 7);
      if (runs_++ == 0) begun_.Notify();
      released_.WaitForNotification();
      return Resolution();
    };
  }

  int runs_ = 0;
  absl::Notification begun_;
  absl::Notification released_;
  JobQueue queue_;
};

TEST_F(JobQueueTest, CallersShareTheFirstJobThatBeginsAfterTheirCalls) {
  const auto running = queue_.Submit("key", Join::kIfNotBegun, Blocking());
  begun_.WaitForNotification();
  const auto next = queue_.Submit("key", Join::kIfNotBegun, Blocking());
  EXPECT_NE(next, running);
  EXPECT_EQ(queue_.Submit("key", Join::kIfNotBegun, Blocking()), next);
  EXPECT_EQ(queue_.Submit("key", Join::kEvenIfBegun, Blocking()), running);
  released_.Notify();
  next->done.WaitForNotification();
  EXPECT_EQ(runs_, 2);
  EXPECT_FALSE(queue_.Busy());
}

TEST_F(JobQueueTest, AJobOutlivesThePatienceOfItsCaller) {
  Waiter impatient(absl::OkStatus, absl::Milliseconds(1));
  EXPECT_FALSE(impatient.Await(queue_, "key", Join::kIfNotBegun, Blocking()).ok());
  EXPECT_EQ(impatient.gave_up_at()->phase(), "parsing");
  EXPECT_EQ(impatient.gave_up_at()->files_total(), 7);
  const auto job = queue_.Submit("key", Join::kEvenIfBegun, Blocking());
  released_.Notify();
  job->done.WaitForNotification();
  EXPECT_OK(job->result);
  EXPECT_EQ(runs_, 1);
}

TEST_F(JobQueueTest, RunsNothingOnceStopped) {
  queue_.Stop();
  Waiter waiter(absl::OkStatus, absl::ZeroDuration());
  EXPECT_TRUE(
      absl::IsUnavailable(waiter.Await(queue_, "", Join::kIfNotBegun, Blocking()).status()));
  EXPECT_EQ(runs_, 0);
}

}  // namespace
}  // namespace codelore::ingest
