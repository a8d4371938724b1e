// Says how a repository and its job stand, from their rows.
#ifndef CODELORE_SERVICES_INGEST_HOSTING_REPORT_H_
#define CODELORE_SERVICES_INGEST_HOSTING_REPORT_H_

#include "proto/v1/repositories.pb.h"
#include "services/ingest/hosting/tables.h"

namespace codelore::ingest {

// What a brief listing has.
v1::Repository Name(const RepositoryRecord& record);

// A row that does not exist says that there is no job, or no progress.
v1::Repository Report(const RepositoryRecord& record, const Row<JobRecord>& job,
                      const Row<ProgressRecord>& progress, const SyncRecord& sync);

// Reads those rows.
absl::StatusOr<v1::Repository> Report(const Tables& tables, const RepositoryRecord& record);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_HOSTING_REPORT_H_
