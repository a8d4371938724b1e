// One run of a job: it fetches an origin, indexes its branches, and moves their refs.
//
// A run reads the refs before it asks the origin, and moves each only if it is still as it was
// read. So what a run writes was seen at the origin later than what it replaces: a late or repeated
// run cannot move a ref backwards, while a force push is followed like any other.
#ifndef CODELORE_SERVICES_INGEST_HOSTING_SYNC_H_
#define CODELORE_SERVICES_INGEST_HOSTING_SYNC_H_

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "services/ingest/hosting/hosted_repository.h"
#include "services/ingest/hosting/jobs.h"

namespace codelore::ingest {

// The most branches of one repository that are indexed on each push.
inline constexpr size_t kMostBranches = 200;

struct SyncRequest {
  const RepositoryRecord& record;
  bool full = false;
  // Called before each branch is indexed. It may wait for a turn, and a failure ends the run.
  std::function<absl::Status(const std::string& branch)> before_indexing;
  std::function<void()> after_moving_refs;
};

absl::StatusOr<SyncOutcome> Sync(HostedRepository& repository, const Tables& tables,
                                 const SyncRequest& request, Progress& progress);

// Whether a run would find nothing to do. It needs no mirror.
absl::StatusOr<bool> IsInSync(const HostedRepositories& repositories, const Tables& tables,
                              const RepositoryRecord& record, const StillWanted& alive);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_HOSTING_SYNC_H_
