#include "services/ingest/hosting/kafka_feed.h"

#include <optional>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "absl/synchronization/notification.h"
#include "lib/logging/logging.h"
#include "lib/status/macros.h"

namespace codelore::ingest {
namespace {

// Of a new topic. More workers than partitions answer questions, but get no jobs.
constexpr int kPartitions = 32;
constexpr absl::Duration kPollTimeout = absl::Milliseconds(200);
constexpr absl::Duration kSendTimeout = absl::Seconds(3);
constexpr absl::Duration kPauseAfterFailure = absl::Seconds(2);

void Complain(std::string_view message, const absl::Status& status) {
  logging::Write(absl::LogSeverity::kWarning, message, {{"error", status.message()}});
}

// A message is a repository's id.
class KafkaFeed final : public JobFeed {
 public:
  KafkaFeed(kafka::Config config, std::unique_ptr<kafka::Producer> producer)
      : config_(std::move(config)), topic_(config_.Name("jobs")), producer_(std::move(producer)) {}

  ~KafkaFeed() override { closing_.Notify(); }

  void Start(std::function<void()> wake) override {
    wake_ = std::move(wake);
    member_ = std::jthread([this] {
      do {
        const absl::Status status = Consume();
        SetAssignment({});
        if (!status.ok()) Complain("this worker is out of its consumer group", status);
      } while (!closing_.WaitForNotificationWithTimeout(kPauseAfterFailure));
    });
  }

  void Announce(const std::string& repository) override {
    int partitions = 0;
    {
      const absl::MutexLock lock(mutex_);
      partitions = partitions_;
    }
    if (partitions == 0) return;
    const auto sent = producer_->Send(topic_, kafka::PartitionOf(repository, partitions),
                                      {&repository, 1}, kSendTimeout);
    if (!sent.ok()) Complain("a job was stored but not announced", sent.status());
  }

  bool Owns(const std::string& repository) const override {
    const absl::MutexLock lock(mutex_);
    return !assigned_.empty() && assigned_.contains(kafka::PartitionOf(repository, partitions_));
  }

 private:
  absl::Status Consume() {
    ASSIGN_OR_RETURN(auto admin, kafka::Admin::Create(config_));
    ASSIGN_OR_RETURN(const int partitions,
                     admin->EnsureTopic(topic_, kPartitions, {{"retention.ms", "3600000"}}));
    admin.reset();
    {
      const absl::MutexLock lock(mutex_);
      partitions_ = partitions;
    }
    ASSIGN_OR_RETURN(const auto member,
                     kafka::GroupMember::Join(config_, config_.Name("ingest"), topic_));
    while (!closing_.HasBeenNotified()) {
      ASSIGN_OR_RETURN(const std::optional<kafka::Message> message, member->Next(kPollTimeout));
      const bool has_changed = SetAssignment(member->Assignment());
      if (message || has_changed) wake_();
      // The job's row outlives its worker, so the message has done its part.
      if (message) member->Commit(*message).IgnoreError();
    }
    return absl::OkStatus();
  }

  // Tells whether that is a change.
  bool SetAssignment(const std::vector<int>& partitions) {
    std::set<int> assigned(partitions.begin(), partitions.end());
    const absl::MutexLock lock(mutex_);
    assigned_.swap(assigned);
    if (assigned_ == assigned) return false;
    logging::Write(absl::LogSeverity::kInfo, "jobs were divided anew",
                   {{"partitions", static_cast<double>(assigned_.size())}});
    return true;
  }

  const kafka::Config config_;
  const std::string topic_;
  const std::unique_ptr<kafka::Producer> producer_;
  std::function<void()> wake_;

  mutable absl::Mutex mutex_;
  // 0 until the topic has been seen.
  int partitions_ ABSL_GUARDED_BY(mutex_) = 0;
  std::set<int> assigned_ ABSL_GUARDED_BY(mutex_);

  absl::Notification closing_;
  std::jthread member_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<JobFeed>> MakeKafkaFeed(const kafka::Config& config) {
  ASSIGN_OR_RETURN(auto producer, kafka::Producer::Create(config));
  return std::make_unique<KafkaFeed>(config, std::move(producer));
}

}  // namespace codelore::ingest
