#include "lib/cluster/keeper.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/log/log.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/cluster/files.h"
#include "lib/metrics/metrics.h"

namespace codelore::cluster {
namespace {

// Files that are older and in no checkpoint were left by an attempt that failed.
constexpr int kIntervalsToSave = 24;

absl::Time TimeOf(const Checkpoints::Name& name) {
  return absl::FromUnixMicros(name.last_record.time);
}

metrics::Counter Saved(const Log& log) {
  return {"codelore_checkpoints_total", "Checkpoints stored and verified.", {{"log", log.name}}};
}

metrics::Counter Failures(const Log& log) {
  return {"codelore_checkpoint_failures_total",
          "Failed attempts to list, store or prune checkpoints, or to trim the log.",
          {{"log", log.name}}};
}

metrics::Gauge Overdue(const Log& log, int partition) {
  return {"codelore_checkpoint_overdue_seconds",
          "For how long this replica should have taken a checkpoint.",
          {{"log", log.name}, {"partition", absl::StrCat(partition)}}};
}

}  // namespace

Keeper::Keeper(Parts parts)
    : parts_(std::move(parts)),
      interval_(parts_.log->checkpoint_interval),
      delay_(parts_.leads ? absl::ZeroDuration() : interval_ / 2) {
  Saved(*parts_.log).Add(0);
  Failures(*parts_.log).Add(0);
  Overdue(*parts_.log, parts_.partition).Set(0);
}

void Keeper::Step() {
  const Log& log = *parts_.log;
  const absl::Status status = Work();
  const absl::Duration late = std::max(absl::Now() - due_since_ - delay_, absl::ZeroDuration());
  Overdue(log, parts_.partition).Set(absl::ToDoubleSeconds(late));
  if (status.ok() || absl::IsCancelled(status)) return;
  Failures(log).Add();
  LOG(WARNING) << "Checkpoints of " << log.topic << " partition " << parts_.partition << ": "
               << status.message();
}

absl::Status Keeper::Work() {
  RETURN_IF_ERROR(parts_.database->PurgeIfAsked());
  ASSIGN_OR_RETURN(bool must_save, SaveIsDue());
  const Checkpoints::Name* const expected = RipeAt(absl::Now());
  const bool must_prune = expected != nullptr && expected->key != pruned_to_;
  if (!must_save && !must_prune && absl::Now() < listed_at_ + interval_) return absl::OkStatus();
  const absl::Time now = absl::Now();
  ASSIGN_OR_RETURN(listing_, parts_.checkpoints->List(parts_.log->id));
  listed_at_ = now;
  const Checkpoints::Name* const ripe = RipeAt(listed_at_);
  absl::Status status = ripe == nullptr ? absl::OkStatus() : PruneTo(*ripe);
  ASSIGN_OR_RETURN(must_save, SaveIsDue());
  if (must_save) status.Update(Save());
  // What has changed in the bucket shows at the next step.
  if (must_save || !status.ok()) listed_at_ = absl::InfinitePast();
  return status;
}

absl::StatusOr<bool> Keeper::SaveIsDue() {
  ASSIGN_OR_RETURN(const storage::Micros changed, LastChange(*parts_.database));
  const absl::Time last =
      listing_.checkpoints.empty() ? absl::InfinitePast() : TimeOf(listing_.checkpoints.back());
  const bool is_due = changed != 0 && absl::Now() >= last + interval_ &&
                      last < absl::FromUnixMicros(changed) + interval_;
  if (std::exchange(due_after_, last) != last || !is_due) due_since_ = absl::InfiniteFuture();
  if (is_due) due_since_ = std::min(due_since_, absl::Now());
  return absl::Now() >= due_since_ + delay_;
}

const Checkpoints::Name* Keeper::RipeAt(absl::Time time) const {
  for (const Checkpoints::Name& name : std::views::reverse(listing_.checkpoints)) {
    if (time >= std::max(TimeOf(name), name.stored_at) + interval_ / 2 + delay_) return &name;
  }
  return nullptr;
}

absl::Status Keeper::Save() {
  RETURN_IF_ERROR(parts_.journal->Tick());
  RETURN_IF_ERROR(parts_.database->PurgeIfAsked());
  RETURN_IF_ERROR(RemoveFolder(parts_.draft));
  const absl::Cleanup remove_draft = [&] { RemoveFolder(parts_.draft).IgnoreError(); };
  RETURN_IF_ERROR(parts_.database->Checkpoint(parts_.draft));
  const Log& log = *parts_.log;
  RETURN_IF_ERROR(
      parts_.checkpoints->Save(parts_.draft, log.schema.format_version, log.id, listing_));
  due_since_ = absl::InfiniteFuture();
  Saved(log).Add();
  return absl::OkStatus();
}

absl::Status Keeper::PruneTo(const Checkpoints::Name& name) {
  const Log& log = *parts_.log;
  const Checkpoints& checkpoints = *parts_.checkpoints;
  absl::Status whole = checkpoints.CheckWhole(name, listing_);
  if (absl::IsDataLoss(whole)) {
    // A listing is not one moment: it may show a new checkpoint without its files.
    ASSIGN_OR_RETURN(const Checkpoints::Listing again, checkpoints.List(log.id));
    whole = checkpoints.CheckWhole(name, again);
    // Without it, a new one is due.
    if (absl::IsDataLoss(whole)) RETURN_IF_ERROR(checkpoints.Delete(name));
    return absl::IsNotFound(whole) ? absl::OkStatus() : whole;
  }
  if (absl::IsNotFound(whole)) return absl::OkStatus();
  RETURN_IF_ERROR(whole);
  if (name.key != pruned_to_) {
    RETURN_IF_ERROR(log.kafka->admin->Trim(log.topic, parts_.partition, name.last_record.position));
  }
  // A later file may be one of a checkpoint that is still being saved.
  const absl::Time cutoff = std::max(TimeOf(name), absl::Now() - kIntervalsToSave * interval_);
  absl::Status deleted =
      checkpoints.DeleteBefore(name, listing_, cutoff, listed_at_ + interval_ / 4);
  if (deleted.ok()) pruned_to_ = name.key;
  // Another replica has pruned further, or the next step goes on with a new listing.
  return absl::IsNotFound(deleted) || absl::IsDeadlineExceeded(deleted) ? absl::OkStatus()
                                                                        : deleted;
}

}  // namespace codelore::cluster
