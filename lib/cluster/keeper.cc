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
  absl::Status status = parts_.database->PurgeIfAsked();
  if (LastChange(*parts_.database).value_or(1) == 0) return;
  const absl::StatusOr<Checkpoints::Listing> listing = parts_.checkpoints->List(log.id);
  status.Update(listing.status());
  if (listing.ok()) {
    // In this order, since saving makes the listing old.
    status.Update(PruneIfDue(*listing));
    status.Update(SaveIfDue(*listing));
  } else if (!due_since_) {
    due_since_ = absl::Now();
  }
  const absl::Duration late = absl::Now() - due_since_.value_or(absl::InfiniteFuture()) - delay_;
  Overdue(log, parts_.partition).Set(absl::ToDoubleSeconds(std::max(late, absl::ZeroDuration())));
  if (status.ok() || absl::IsCancelled(status)) return;
  Failures(log).Add();
  LOG(WARNING) << "Checkpoints of " << log.topic << " partition " << parts_.partition << ": "
               << status.message();
}

absl::Status Keeper::SaveIfDue(const Checkpoints::Listing& listing) {
  ASSIGN_OR_RETURN(const storage::Micros changed, LastChange(*parts_.database));
  const absl::Time last =
      listing.checkpoints.empty() ? absl::InfinitePast() : TimeOf(listing.checkpoints.back());
  if (absl::Now() < last + interval_ || last >= absl::FromUnixMicros(changed) + interval_) {
    due_since_.reset();
    return absl::OkStatus();
  }
  if (!due_since_) due_since_ = absl::Now();
  if (absl::Now() < *due_since_ + delay_) return absl::OkStatus();
  RETURN_IF_ERROR(Save(listing));
  due_since_.reset();
  Saved(*parts_.log).Add();
  return absl::OkStatus();
}

absl::Status Keeper::Save(const Checkpoints::Listing& listing) {
  RETURN_IF_ERROR(parts_.journal->Tick());
  RETURN_IF_ERROR(parts_.database->PurgeIfAsked());
  RETURN_IF_ERROR(RemoveFolder(parts_.draft));
  const absl::Cleanup remove_draft = [&] { RemoveFolder(parts_.draft).IgnoreError(); };
  RETURN_IF_ERROR(parts_.database->Checkpoint(parts_.draft));
  const Log& log = *parts_.log;
  return parts_.checkpoints->Save(parts_.draft, log.schema.format_version, log.id, listing);
}

absl::Status Keeper::PruneIfDue(const Checkpoints::Listing& listing) {
  const Log& log = *parts_.log;
  const Checkpoints& checkpoints = *parts_.checkpoints;
  for (const Checkpoints::Name& name : std::views::reverse(listing.checkpoints)) {
    if (absl::Now() < TimeOf(name) + interval_ / 2 + delay_) continue;
    absl::Status whole = checkpoints.CheckWhole(name, listing);
    if (absl::IsDataLoss(whole)) {
      // A listing is not one moment: it may show a new checkpoint without its files.
      ASSIGN_OR_RETURN(const Checkpoints::Listing again, checkpoints.List(log.id));
      whole = checkpoints.CheckWhole(name, again);
      // Without it, a new one is due.
      if (absl::IsDataLoss(whole)) RETURN_IF_ERROR(checkpoints.Delete(name));
      return whole;
    }
    if (absl::IsNotFound(whole) || name.key == pruned_to_) return absl::OkStatus();
    RETURN_IF_ERROR(whole);
    RETURN_IF_ERROR(log.kafka->admin->Trim(log.topic, parts_.partition, name.last_record.position));
    // Another replica may be saving a checkpoint, whose files have no list yet.
    const absl::StatusOr<bool> clean =
        checkpoints.DeleteBefore(name, listing, absl::Now() - interval_);
    if (clean.value_or(false)) pruned_to_ = name.key;
    return absl::IsNotFound(clean.status()) ? absl::OkStatus() : clean.status();
  }
  return absl::OkStatus();
}

}  // namespace codelore::cluster
