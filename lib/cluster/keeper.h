// Takes one partition's checkpoints, and trims its log behind them.
//
// With an interval of I, a checkpoint is due I after the last, until one has been taken I after the
// last change. The tick before that one makes the broker close the segment with the change. Once a
// checkpoint has been in the bucket for I/2, the log and the checkpoints before it are deleted, so
// a replica that was away for less than that needs to load nothing. Replicas that do not lead wait
// I/2 longer for each step, and take it only if the bucket shows that nobody has.
#ifndef CODELORE_LIB_CLUSTER_KEEPER_H_
#define CODELORE_LIB_CLUSTER_KEEPER_H_

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "lib/cluster/checkpoints.h"
#include "lib/cluster/kafka_journal.h"
#include "lib/cluster/log.h"

namespace codelore::cluster {

// Not thread-safe.
class Keeper {
 public:
  // All pointers must outlive it. `draft` is a folder of its own beside the database's.
  struct Parts {
    const Log* log;
    int partition;
    bool leads;
    storage::Database* database;
    KafkaJournal* journal;
    const Checkpoints* checkpoints;
    std::filesystem::path draft;
  };

  explicit Keeper(Parts parts);

  // Does what is due. Call it ten times an interval. Failures are logged and counted.
  void Step();

 private:
  absl::Status Work();
  // These two go by `listing_`, which may be old.
  absl::StatusOr<bool> SaveIsDue();
  // The newest checkpoint that is old enough to prune to, or null.
  const Checkpoints::Name* RipeAt(absl::Time time) const;
  absl::Status Save();
  absl::Status PruneTo(const Checkpoints::Name& name);

  const Parts parts_;
  const absl::Duration interval_;
  const absl::Duration delay_;
  // The bucket is listed once an interval, and before anything is done to it.
  Checkpoints::Listing listing_;
  absl::Time listed_at_ = absl::InfinitePast();
  // Since when the checkpoint after the one of `due_after_` has been due.
  absl::Time due_since_ = absl::InfiniteFuture();
  absl::Time due_after_;
  std::string pruned_to_;
};

}  // namespace codelore::cluster

#endif  // CODELORE_LIB_CLUSTER_KEEPER_H_
