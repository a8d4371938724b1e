#include "lib/cluster/kafka_journal.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/log/log.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

namespace codelore::cluster {
namespace {

constexpr absl::Duration kPoll = absl::Milliseconds(250);
// For the broker to say where the log ends. Nobody waits for the probe that follows a failure, so a
// broker that is only slow passes it.
constexpr absl::Duration kPatienceOfCaller = absl::Seconds(1);
constexpr absl::Duration kPatienceOfProbe = absl::Seconds(3);
// For a message to be acknowledged, and again for it to be applied.
constexpr absl::Duration kPatience = absl::Seconds(10);
// More is allowed for a large entry.
constexpr absl::Duration kPatiencePerPart = absl::Milliseconds(250);

storage::Micros ClockTime() { return absl::ToUnixMicros(absl::Now()); }

}  // namespace

absl::StatusOr<std::unique_ptr<KafkaJournal>> KafkaJournal::Start(const Log* log, int partition,
                                                                  storage::Database* database,
                                                                  CallIdSource call_id) {
  std::unique_ptr<KafkaJournal> journal(new KafkaJournal(log, partition, std::move(call_id)));
  const auto apply = [self = journal.get()](std::string_view, storage::Micros,
                                            storage::Transaction& transaction) {
    return self->step_(transaction);
  };
  ASSIGN_OR_RETURN(storage::Replica replica, storage::Replica::Open(database, apply));
  const storage::Receipt applied = replica.applied();
  ASSIGN_OR_RETURN(journal->reader_,
                   log->kafka->consumer->Read(log->topic, partition, applied.position));
  const absl::MutexLock applying(journal->applying_);
  const absl::MutexLock lock(journal->mutex_);
  journal->replica_ = std::move(replica);
  journal->applied_ = applied;
  journal->latest_ = applied.time;
  journal->follower_ = std::thread(&KafkaJournal::Follow, journal.get());
  return journal;
}

KafkaJournal::KafkaJournal(const Log* log, int partition, CallIdSource call_id)
    : log_(*log),
      partition_(partition),
      call_id_(std::move(call_id)),
      append_time_("codelore_journal_append_seconds",
                   "Time from sending a record to Kafka until it is applied here.",
                   {{"log", log->name}}),
      applied_count_("codelore_journal_records_applied_total", "Messages of the log applied here.",
                     {{"log", log->name}}),
      end_(log, partition) {}

KafkaJournal::~KafkaJournal() {
  closing_ = true;
  if (follower_.joinable()) follower_.join();
}

absl::StatusOr<storage::Receipt> KafkaJournal::Append(std::string_view record,
                                                      storage::Durability durability) {
  stored::LogEntry entry;
  ASSIGN_OR_RETURN(*entry.mutable_record(), Vetted(log_.schema, record));
  entry.set_schema(log_.schema.format_version);
  const std::string call = durability == storage::Durability::kSynced && call_id_ ? call_id_() : "";
  if (int64_t issued = 0; absl::SimpleAtoi(call.substr(0, call.find('-')), &issued)) {
    entry.set_id(DigestOf(call + DigestOf(entry.record())));
    entry.set_issued(issued);
  } else {
    GiveNewId(entry);
  }
  return Send(entry, 0);
}

storage::Micros KafkaJournal::Now() { return std::max(latest_.load(), ClockTime()); }

absl::Status KafkaJournal::Settle(storage::Micros time) {
  {
    const absl::MutexLock lock(mutex_);
    if (applied_.time >= time) return absl::OkStatus();
  }
  return Tick(time);
}

absl::Status KafkaJournal::Tick(storage::Micros at_least) {
  stored::LogEntry entry;
  GiveNewId(entry);
  return Send(entry, at_least).status();
}

absl::StatusOr<storage::Receipt> KafkaJournal::Send(const stored::LogEntry& entry,
                                                    storage::Micros at_least) {
  RETURN_IF_ERROR(end_.LastingFailure());
  const Standing before = standing();
  if (!before.stopped.ok()) return absl::UnavailableError(before.stopped.message());
  const absl::Time began = absl::Now();
  ASSIGN_OR_RETURN(const std::vector<std::string> values,
                   MessagesOf(entry, std::max(at_least, Now())));
  const absl::Duration patience = kPatience + kPatiencePerPart * values.size();

  Outcome outcome;
  const auto ticket = [&] {
    const absl::MutexLock lock(mutex_);
    return waiting_.emplace(entry.id(), &outcome);
  }();
  const absl::Status sent =
      log_.kafka->producer->Send(log_.topic, partition_, values, patience).status();
  const absl::MutexLock lock(mutex_);
  const auto is_over = [&]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return outcome.has_value() || !stopped_.ok();
  };
  if (sent.ok()) mutex_.AwaitWithTimeout(absl::Condition(&is_over), patience);
  waiting_.erase(ticket);
  if (!outcome) {
    RETURN_IF_ERROR(sent);
    return absl::UnavailableError(
        absl::StrCat("Kafka: ", log_.topic, " has the write, but this replica has not applied it"));
  }
  append_time_.Observe(absl::Now() - began);
  RETURN_IF_ERROR(absl::Status(static_cast<absl::StatusCode>(outcome->code()), outcome->message()));
  return storage::Receipt{outcome->position(), outcome->time()};
}

KafkaJournal::Standing KafkaJournal::CatchUp(absl::Duration patience) {
  absl::StatusOr<uint64_t> end = end_.Last();
  if (end.ok()) end = end_.Ask(kPatienceOfCaller);
  const absl::MutexLock lock(mutex_);
  const auto is_over = [&]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return !end.ok() || applied_.position >= *end || !stopped_.ok();
  };
  mutex_.AwaitWithTimeout(absl::Condition(&is_over), patience);
  return {applied_.position, std::move(end), stopped_};
}

KafkaJournal::Standing KafkaJournal::standing() const {
  absl::StatusOr<uint64_t> end = end_.Last();
  const absl::MutexLock lock(mutex_);
  return {applied_.position, std::move(end), stopped_};
}

void KafkaJournal::Watch(storage::CommitHook hook) {
  const absl::MutexLock applying(applying_);
  replica_->Watch(std::move(hook));
}

void KafkaJournal::Follow() {
  // Stays while it cannot be applied, as on a full disk.
  std::optional<kafka::Message> message;
  absl::Time published = absl::InfinitePast();
  while (!closing_) {
    if (!message) {
      absl::StatusOr<std::optional<kafka::Message>> next = reader_->Next(kPoll);
      if (next.ok()) {
        message = *std::move(next);
      } else {
        Report(next.status(), standing().position);
      }
    }
    if (message) {
      const absl::Status status = Apply(*message);
      Report(status, message->offset);
      status.ok() ? message.reset() : absl::SleepFor(kPoll);
    }
    if (end_.IsStale())
      end_.Ask(end_.Last().ok() ? kPatienceOfCaller : kPatienceOfProbe).IgnoreError();
    if (absl::Now() - published < absl::Seconds(1)) continue;
    PublishMetrics();
    published = absl::Now();
  }
}

absl::Status KafkaJournal::Apply(const kafka::Message& message) {
  ASSIGN_OR_RETURN(const stored::LogMessage parsed, ReadMessage(message.value));
  const absl::MutexLock applying(applying_);
  const storage::Micros earlier = replica_->applied().time;
  const storage::Receipt receipt = {static_cast<uint64_t>(message.offset) + 1,
                                    std::max(earlier + 1, parsed.time())};
  std::optional<Applied> applied;
  step_ = [&](storage::Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(applied, ApplyMessage(log_.schema, parsed, receipt, earlier, transaction));
    latest_ = receipt.time;
    return absl::OkStatus();
  };
  // What a loss of power takes from the database is read from the log again.
  RETURN_IF_ERROR(replica_->Apply({}, receipt, storage::Durability::kBuffered));
  applied_count_.Add();
  const absl::MutexLock lock(mutex_);
  applied_ = replica_->applied();
  if (!applied) return absl::OkStatus();
  for (auto [waiter, end] = waiting_.equal_range(applied->id); waiter != end; ++waiter) {
    *waiter->second = applied->outcome;
  }
  return absl::OkStatus();
}

void KafkaJournal::Report(const absl::Status& status, int64_t offset) {
  absl::Status stopped;
  if (!status.ok()) {
    stopped = {status.code(),
               absl::StrCat("stopped applying ", log_.topic, " partition ", partition_,
                            " at offset ", offset, ": ", status.message())};
  }
  const absl::MutexLock lock(mutex_);
  LOG_IF(ERROR, !stopped.ok() && stopped != stopped_) << stopped.message();
  stopped_ = std::move(stopped);
}

void KafkaJournal::PublishMetrics() const {
  const Standing now = standing();
  const auto set = [&](const std::string& name, const std::string& help, double value) {
    metrics::Gauge(name, help, {{"log", log_.name}, {"partition", absl::StrCat(partition_)}})
        .Set(value);
  };
  set("codelore_journal_lag_records", "Messages of the log that are not applied here yet.",
      std::max(now.end.value_or(0), now.position) - now.position);
  set("codelore_journal_cut_off", "1 while the partition's broker cannot be reached.",
      now.end.ok() ? 0 : 1);
  set("codelore_journal_stopped", "1 while the next message cannot be applied.",
      now.stopped.ok() ? 0 : 1);
}

}  // namespace codelore::cluster
