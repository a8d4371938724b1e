// The one way to change stored data: hand a record to the journal.
//
// The journal puts all records in one order and gives each a system time. A Replica applies them
// to a database. Since applying is deterministic, replicas of one journal hold the same data.
#ifndef CODELORE_LIB_STORAGE_JOURNAL_H_
#define CODELORE_LIB_STORAGE_JOURNAL_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "lib/storage/database.h"
#include "lib/storage/transaction.h"

namespace codelore::storage {

// Microseconds since 1970, in UTC.
using Micros = int64_t;

// Both numbers grow with every record.
struct Receipt {
  uint64_t position = 0;
  Micros time = 0;
};

// Thread-safe.
class Journal {
 public:
  virtual ~Journal() = default;

  // Returns once the local database shows the record. If applying it fails, nothing has changed.
  // After UNAVAILABLE, which only a journal with a remote log gives, it may yet be applied.
  virtual absl::StatusOr<Receipt> Append(std::string_view record, Durability durability) = 0;

  // The present system time. No record that has been applied is later.
  virtual Micros Now() = 0;

  // Once it succeeds, all records up to `time` have been applied, and all others will be later.
  // `time` is no later than a result of Now.
  virtual absl::Status Settle(Micros time) = 0;
};

// Turns a record into changes. It may depend only on its arguments: no clock, model or network.
// A failure refuses the record on every replica, and goes to its writer. But UNIMPLEMENTED, for a
// record from a newer Codelore, and DATA_LOSS stop a replica that shares its journal with others.
using Applier = std::function<absl::Status(std::string_view record, Micros time, Transaction&)>;

// Runs around the write of each record's changes, whoever appended it, so that caches can follow.
// It must call `commit` and return its result, and must not wait for anything that appends.
using CommitHook =
    std::function<absl::Status(const Transaction&, absl::FunctionRef<absl::Status()> commit)>;

// Applies each record to a database once, however often it is delivered: the record's position is
// written together with its changes, under a key that starts with the byte 0xff. Not thread-safe.
class Replica {
 public:
  static absl::StatusOr<Replica> Open(Database* database, Applier applier);

  absl::Status Apply(std::string_view record, Receipt receipt, Durability durability);
  Receipt applied() const { return applied_; }
  void Watch(CommitHook hook) { hook_ = std::move(hook); }

  // Holds a stored.AppliedRecord.
  static Key AppliedKey() { return Key().Tag(kOwnKeys).Rest("applied"); }

 private:
  Replica(Database* database, Applier applier, Receipt applied);

  Database* database_;
  Applier applier_;
  CommitHook hook_;
  Receipt applied_;
};

// The journal of a single process. It keeps no log of its own, but applies each record at once.
class EmbeddedJournal : public Journal {
 public:
  using Clock = std::function<absl::Time()>;

  // System time follows `clock`, except that it never goes back.
  explicit EmbeddedJournal(Replica replica, Clock clock = absl::Now);

  absl::StatusOr<Receipt> Append(std::string_view record, Durability durability) override;
  Micros Now() override;
  absl::Status Settle(Micros /*time*/) override { return absl::OkStatus(); }
  void Watch(CommitHook hook);

 private:
  const Clock clock_;
  absl::Mutex mutex_;
  Replica replica_ ABSL_GUARDED_BY(mutex_);
  Micros latest_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::storage

#endif  // CODELORE_LIB_STORAGE_JOURNAL_H_
