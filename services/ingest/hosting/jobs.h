// The writes that add and remove repositories, and that begin and end their jobs.
//
// A repository has one job at most, into which further requests are merged. Each request rewrites
// its row, and a run removes the row only if it is the version that the run began with. So every
// request is followed by a whole run, whatever dies in between.
#ifndef CODELORE_SERVICES_INGEST_HOSTING_JOBS_H_
#define CODELORE_SERVICES_INGEST_HOSTING_JOBS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/ingest/hosting/tables.h"

namespace codelore::ingest {

// Stores the operator's fields of `wanted`, and asks for a job. Tells whether it is new. An empty
// name keeps the one that it has, or else takes `usual_name`.
absl::StatusOr<bool> PutRepository(const Tables& tables, const RepositoryRecord& wanted,
                                   const std::string& usual_name);

// Frees the name, and turns the job into one of removal.
absl::Status BeginRemoval(const Tables& tables, const std::string& id, bool keep_knowledge);
absl::Status EndRemoval(const Tables& tables, const std::string& id);

// Makes the job due at once. NOT_FOUND if the repository is gone.
absl::Status RequestJob(const Tables& tables, const std::string& id, bool full = false);

// Notes that a run begins, where that helps to notice its loss. Tells whether the last one was
// lost.
absl::StatusOr<bool> BeginRun(const Tables& tables, const std::string& id);
// For a run that was stopped on purpose.
absl::Status AbandonRun(const Tables& tables, const std::string& id);

// What a run of a job learnt.
struct SyncOutcome {
  SyncRecord sync;
  // For the RepositoryRecord.
  std::string default_branch;
  std::string settings;
  std::vector<std::string> warnings;
  bool has_changed = false;
  // Of one branch, which did not keep the others from being indexed.
  absl::Status failure;
};

// Ends a run that began at `started`, with the job as it was then. A failure is tried again after
// a pause that doubles each time.
absl::Status EndRun(const Tables& tables, const std::string& id, const Row<JobRecord>& job,
                    absl::Time started, const absl::StatusOr<SyncOutcome>& outcome);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_HOSTING_JOBS_H_
