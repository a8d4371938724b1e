#include "lib/storage/journal.h"

#include <algorithm>
#include <utility>

#include "proto/stored/storage.pb.h"

namespace codelore::storage {

absl::StatusOr<Replica> Replica::Open(Database* database, Applier applier) {
  ASSIGN_OR_RETURN(const auto last, database->GetMessage<stored::AppliedRecord>(AppliedKey()));
  return Replica(database, std::move(applier),
                 last ? Receipt{last->position(), last->time()} : Receipt());
}

Replica::Replica(Database* database, Applier applier, Receipt applied)
    : database_(database), applier_(std::move(applier)), applied_(applied) {}

absl::Status Replica::Apply(std::string_view record, Receipt receipt, Durability durability) {
  if (receipt.position <= applied_.position) return absl::OkStatus();
  Transaction transaction(database_);
  RETURN_IF_ERROR(applier_(record, receipt.time, transaction));
  stored::AppliedRecord last;
  last.set_position(receipt.position);
  last.set_time(receipt.time);
  transaction.Put(AppliedKey(), last.SerializeAsString());
  const auto commit = [&] { return database_->Write(transaction, durability); };
  RETURN_IF_ERROR(hook_ ? hook_(transaction, commit) : commit());
  applied_ = receipt;
  return absl::OkStatus();
}

EmbeddedJournal::EmbeddedJournal(Replica replica, Clock clock)
    : clock_(std::move(clock)), replica_(std::move(replica)), latest_(replica_.applied().time) {}

absl::StatusOr<Receipt> EmbeddedJournal::Append(std::string_view record, Durability durability) {
  const absl::MutexLock lock(mutex_);
  latest_ = std::max(latest_ + 1, absl::ToUnixMicros(clock_()));
  const Receipt receipt{replica_.applied().position + 1, latest_};
  RETURN_IF_ERROR(replica_.Apply(record, receipt, durability));
  return receipt;
}

void EmbeddedJournal::Watch(CommitHook hook) {
  const absl::MutexLock lock(mutex_);
  replica_.Watch(std::move(hook));
}

Micros EmbeddedJournal::Now() {
  const absl::MutexLock lock(mutex_);
  return latest_ = std::max(latest_, absl::ToUnixMicros(clock_()));
}

}  // namespace codelore::storage
