// The journal of one partition: it appends to Kafka, and a thread applies the log to one database.
//
// No replica is special. Any may append, the log's order decides, and a writer learns what came of
// its record when its own replica has applied it. A record's position is its offset plus one.
#ifndef CODELORE_LIB_CLUSTER_KAFKA_JOURNAL_H_
#define CODELORE_LIB_CLUSTER_KAFKA_JOURNAL_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "lib/cluster/entries.h"
#include "lib/cluster/log.h"
#include "lib/cluster/log_end.h"
#include "lib/metrics/metrics.h"
#include "lib/storage/journal.h"

namespace codelore::cluster {

// Names the call that the thread serves, alike for each attempt at it: the time of the first in
// microseconds, "-", and any text. Empty if there is none.
using CallIdSource = std::function<std::string()>;

// Thread-safe.
class KafkaJournal final : public storage::Journal {
 public:
  struct Standing {
    uint64_t position = 0;
    // Where the log ended when last asked, or why it could not be asked.
    absl::StatusOr<uint64_t> end;
    // Why it does not apply the next message. It keeps trying.
    absl::Status stopped;
  };

  // Goes on from the database's position. `log` and `database` must outlive the journal.
  static absl::StatusOr<std::unique_ptr<KafkaJournal>> Start(const Log* log, int partition,
                                                             storage::Database* database,
                                                             CallIdSource call_id);
  ~KafkaJournal() override;

  // Every record is durable. A synced one is applied once, however many attempts at one call append
  // the same bytes. While the log cannot be reached it fails at once.
  absl::StatusOr<storage::Receipt> Append(std::string_view record,
                                          storage::Durability durability) override;
  storage::Micros Now() override;
  absl::Status Settle(storage::Micros time) override;

  // Appends a message that changes nothing but system time.
  absl::Status Tick(storage::Micros at_least = 0);
  // Asks where the log ends, unless that has just failed, and waits for the database to get there.
  Standing CatchUp(absl::Duration patience);
  Standing standing() const;
  void Watch(storage::CommitHook hook);

 private:
  using Outcome = std::optional<stored::LogOutcome>;

  KafkaJournal(const Log* log, int partition, CallIdSource call_id);

  absl::StatusOr<storage::Receipt> Send(const stored::LogEntry& entry, storage::Micros at_least);
  void Follow();
  absl::Status Apply(const kafka::Message& message);
  void Report(const absl::Status& status, int64_t offset);
  void PublishMetrics() const;

  const Log& log_;
  const int partition_;
  const CallIdSource call_id_;
  const metrics::Timer append_time_;
  const metrics::Counter applied_count_;
  LogEnd end_;
  std::unique_ptr<kafka::PartitionReader> reader_;

  absl::Mutex applying_ ABSL_ACQUIRED_BEFORE(mutex_);
  std::optional<storage::Replica> replica_ ABSL_GUARDED_BY(applying_);
  // What the replica's applier does for the message at hand.
  std::function<absl::Status(storage::Transaction&)> step_;

  mutable absl::Mutex mutex_;
  storage::Receipt applied_ ABSL_GUARDED_BY(mutex_);
  absl::Status stopped_ ABSL_GUARDED_BY(mutex_);
  // By the ids of their entries.
  std::multimap<std::string, Outcome*> waiting_ ABSL_GUARDED_BY(mutex_);
  // Of the record that is being applied, which readers may see before `applied_` says so.
  std::atomic<storage::Micros> latest_ = 0;
  std::atomic<bool> closing_ = false;
  std::thread follower_;
};

}  // namespace codelore::cluster

#endif  // CODELORE_LIB_CLUSTER_KAFKA_JOURNAL_H_
