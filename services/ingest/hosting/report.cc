#include "services/ingest/hosting/report.h"

#include <algorithm>

#include "absl/time/clock.h"

namespace codelore::ingest {
namespace {

// After this, the worker that wrote the progress is taken to be dead.
constexpr absl::Duration kLongestSilence = absl::Seconds(20);

}  // namespace

v1::Repository Name(const RepositoryRecord& record) {
  v1::Repository repository;
  repository.set_id(record.id());
  repository.set_name(record.name());
  repository.set_url(record.url());
  repository.set_default_branch(record.default_branch());
  *repository.mutable_branch_patterns() = record.branch_patterns();
  repository.set_credential(record.credential());
  repository.set_added_at(record.added_at());
  return repository;
}

v1::Repository Report(const RepositoryRecord& record, const Row<JobRecord>& job,
                      const Row<ProgressRecord>& progress, const SyncRecord& sync) {
  v1::Repository repository = Name(record);
  *repository.mutable_warnings() = record.warnings();
  repository.set_indexed_at(sync.indexed_at());
  for (const SyncRecord::Branch& indexed : sync.branches()) {
    v1::IndexedBranch& branch = *repository.add_branches();
    branch.set_name(indexed.name());
    branch.set_commit(indexed.commit());
    branch.set_indexed_at(indexed.indexed_at());
  }
  repository.set_state(v1::REPOSITORY_STATE_READY);
  if (!job.exists()) return repository;

  const auto age = [now = absl::Now()](int64_t time) { return now - absl::FromUnixMicros(time); };
  repository.set_lag_seconds(
      std::max<int64_t>(absl::ToInt64Seconds(age(job.record.requested_at())), 0));
  repository.set_error(job.record.error());
  repository.set_failures(job.record.failures());
  repository.set_retry_at(job.record.retry_at());
  const bool runs = age(progress.version) < kLongestSilence;
  repository.set_state(record.removing()            ? v1::REPOSITORY_STATE_REMOVING
                       : job.record.retry_at() != 0 ? v1::REPOSITORY_STATE_FAILING
                       : runs                       ? v1::REPOSITORY_STATE_INDEXING
                                                    : v1::REPOSITORY_STATE_QUEUED);
  if (!runs || record.removing()) return repository;
  repository.mutable_progress()->set_phase(progress.record.phase());
  repository.mutable_progress()->set_files_done(progress.record.files_done());
  repository.mutable_progress()->set_files_total(progress.record.files_total());
  repository.set_indexing_branch(progress.record.branch());
  return repository;
}

absl::StatusOr<v1::Repository> Report(const Tables& tables, const RepositoryRecord& record) {
  // The job comes first: once it is gone, the other rows have what it found.
  ASSIGN_OR_RETURN(const auto job, tables.Get<JobRecord>(record.id()));
  ASSIGN_OR_RETURN(const auto progress, tables.Get<ProgressRecord>(record.id()));
  ASSIGN_OR_RETURN(const auto sync, tables.Get<SyncRecord>(record.id()));
  ASSIGN_OR_RETURN(const auto latest, tables.Get<RepositoryRecord>(record.id()));
  return Report(latest.exists() ? latest.record : record, job, progress, sync.record);
}

}  // namespace codelore::ingest
