#include "services/graph/backend/upkeep.h"

#include <string>
#include <vector>

#include "absl/log/log.h"
#include "services/graph/catalog/ref_catalog.h"
#include "services/graph/history/lineage.h"
#include "services/graph/store/collector.h"

namespace codelore::graph {
namespace {

constexpr absl::Duration kTick = absl::Seconds(30);

absl::Status NoteCollection(const Partition& partition) {
  stored::Moment moment;
  moment.set_time(absl::ToUnixMicros(partition.clock()));
  storage::Transaction transaction(partition.database);
  transaction.Put(partition.key(Space::kUpkeep), moment.SerializeAsString());
  return partition.database->Write(transaction, storage::Durability::kBuffered);
}

}  // namespace

absl::Status ExpireAndCollect(Repository& repository, const Retention& retention) {
  const Cutoffs cutoffs = retention.CutoffsAt(repository.partition.clock());
  RefCatalog refs(&repository);
  if (repository.partition.leads) {
    ASSIGN_OR_RETURN(const std::vector<RefCatalog::Step> steps, refs.ExpiringSteps(cutoffs));
    for (const RefCatalog::Step& step : steps) RETURN_IF_ERROR(RecordLineage(repository, step));
    RETURN_IF_ERROR(refs.Expire(cutoffs));
  }
  ASSIGN_OR_RETURN(Roots roots, refs.NamedSnapshots());
  roots.checkouts_since = absl::FromUnixMicros(cutoffs.checkouts_unused_since());
  return CollectGarbage(repository, roots);
}

absl::Status CollectIfDue(Repository& repository, const Retention& retention) {
  const Partition& partition = repository.partition;
  ASSIGN_OR_RETURN(const auto last,
                   partition.database->GetMessage<stored::Moment>(partition.key(Space::kUpkeep)));
  // A new repository has nothing to collect yet.
  if (!last) return NoteCollection(partition);
  const absl::Duration since = partition.clock() - absl::FromUnixMicros(last->time());
  if (absl::AbsDuration(since) < kCollectionPeriod) return absl::OkStatus();
  // Noted first, so that a collection that keeps failing is not tried at every tick.
  RETURN_IF_ERROR(NoteCollection(partition));
  absl::Status status = ExpireAndCollect(repository, retention);
  // In a cluster, a write during a collection makes the journal refuse it.
  if (absl::IsAborted(status)) status = ExpireAndCollect(repository, retention);
  return status;
}

Upkeep::Upkeep(Store* store, Retention retention)
    : store_(*store), retention_(retention), thread_([this] { Run(); }) {}

Upkeep::~Upkeep() { stopping_.Notify(); }

void Upkeep::RefMoved(std::string_view repository, std::string_view ref,
                      std::string_view snapshot) {
  moved_.Note(repository, ref, snapshot);
}

void Upkeep::Run() {
  while (!stopping_.WaitForNotificationWithTimeout(kTick)) {
    RebaseMovedRefs();
    CollectAllDue();
  }
  CollectAllDue();
}

void Upkeep::RebaseMovedRefs() {
  for (const auto& [id, snapshot] : moved_.Tick()) {
    Repository& repository = store_.repository(id);
    // A snapshot that nobody asks about need not load quickly.
    if (repository.caches.snapshots.Find(id, snapshot) == nullptr) continue;
    const absl::Status status = RebaseIfWorthwhile(repository, snapshot);
    LOG_IF(WARNING, !status.ok()) << "Cannot make a base of " << snapshot << ": " << status;
  }
}

void Upkeep::CollectAllDue() {
  const absl::StatusOr<std::vector<std::string>> repositories = store_.ListRepositories();
  if (!repositories.ok()) {
    LOG(WARNING) << "Cannot list repositories: " << repositories.status();
    return;
  }
  for (const std::string& id : *repositories) {
    const absl::Status status = CollectIfDue(store_.repository(id), retention_);
    LOG_IF(WARNING, !status.ok()) << "Cannot collect in " << id << ": " << status;
  }
}

}  // namespace codelore::graph
