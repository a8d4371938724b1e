#include "services/ingest/hosting/hosted_ingestor.h"

#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/parallel/priority.h"
#include "lib/rpc/rights.h"
#include "lib/settings/settings.h"
#include "lib/text/moments.h"
#include "services/ingest/hosting/jobs.h"
#include "services/ingest/hosting/report.h"
#include "services/ingest/indexing/dependency_indexer.h"
#include "services/ingest/indexing/history.h"
#include "services/ingest/indexing/revisions.h"

namespace codelore::ingest {
namespace {

constexpr absl::Duration kLongestWaitForMirror = absl::Minutes(2);

void Describe(const RepositoryRecord& record, const v1::Settings& caller,
              v1::ResolveResponse& response) {
  response.set_repository(record.id());
  response.set_repository_name(record.name());
  v1::Settings own;
  if (!own.ParseFromString(record.settings())) own.Clear();
  *response.mutable_settings() = OverlaySettings(caller, OverlaySettings(own, DefaultSettings()));
  *response.mutable_warnings() = record.warnings();
  if (record.failing_since() == 0) return;
  response.add_warnings(absl::StrCat("the server has failed to update this repository since ",
                                     FormatMoment(record.failing_since()),
                                     "; `codelore repo list` says why"));
}

}  // namespace

HostedIngestor::HostedIngestor(HostedRepositories& repositories, Directory& directory,
                               Tables tables, Announce announce, int niceness)
    : repositories_(repositories),
      directory_(directory),
      tables_(std::move(tables)),
      announce_(std::move(announce)),
      niceness_(niceness) {}

absl::StatusOr<v1::ResolveResponse> HostedIngestor::Resolve(const v1::ResolveRequest& request,
                                                            const StillWanted& alive) {
  const bool syncs = request.rescan() || request.full();
  ASSIGN_OR_RETURN(const RecordPointer record, Admit(request.context(), request.worktree(),
                                                     syncs ? v1::ACCESS_WRITE : v1::ACCESS_READ));
  v1::ResolveResponse response;
  Describe(*record, request.worktree().settings(), response);
  if (request.identify_only()) {
    response.set_user(request.context().rights().principal());
    return response;
  }
  Waiter waiter(UntilStopped(alive), absl::Milliseconds(request.wait_ms()));
  const absl::Status synced = syncs ? SyncNow(*record, request.full(), waiter) : absl::OkStatus();
  const absl::StatusOr<v1::RefState> state =
      synced.ok() ? FindState(record, request, waiter) : synced;
  if (!state.ok() && waiter.gave_up_at()) {
    *response.mutable_progress() = *waiter.gave_up_at();
    return response;
  }
  RETURN_IF_ERROR(state.status());
  response.set_snapshot(state->snapshot());
  response.set_revision(state->revision());
  response.set_commit(state->commit());
  *response.mutable_work() = waiter.work();
  if (syncs) {
    ASSIGN_OR_RETURN(const Row<SyncRecord> last, tables_.Get<SyncRecord>(record->id()));
    if (!response.mutable_work()->MergeFromString(last.record.work())) response.clear_work();
  }
  return response;
}

absl::Status HostedIngestor::Backfill(
    const v1::BackfillRequest& request,
    absl::FunctionRef<absl::Status(const v1::BackfillResponse&)> report, const StillWanted& alive) {
  ASSIGN_OR_RETURN(const RecordPointer record,
                   Admit(request.context(), request.worktree(), v1::ACCESS_WRITE));
  const StillWanted is_wanted = UntilStopped(alive);
  Waiter waiter(is_wanted, absl::ZeroDuration());
  Progress progress(is_wanted);
  ASSIGN_OR_RETURN(MirrorView view, ViewOf(record, waiter));
  RETURN_IF_ERROR(view.Present().status());
  v1::BackfillRequest in_mirror = request;
  ASSIGN_OR_RETURN(*in_mirror.mutable_rev(), InMirror(request.rev()));
  const auto report_unless_removed = [&](const v1::BackfillResponse& response) {
    RETURN_IF_ERROR(directory_.Find(rpc::OwnerContext(record->id()), v1::ACCESS_READ).status());
    return report(response);
  };
  absl::Status status;
  std::thread([&] {
    LowerPriority(niceness_);
    status = BackfillHistory(view, in_mirror, progress, report_unless_removed);
  }).join();
  return status;
}

absl::StatusOr<v1::ListHistoryResponse> HostedIngestor::ListHistory(
    const v1::ListHistoryRequest& request, const StillWanted& alive) {
  const v1::ResolveRequest& until = request.until();
  ASSIGN_OR_RETURN(const RecordPointer record,
                   Admit(until.context(), until.worktree(), v1::ACCESS_READ));
  Waiter waiter(UntilStopped(alive), absl::ZeroDuration());
  ASSIGN_OR_RETURN(const v1::RefState last, FindState(record, until, waiter));
  ASSIGN_OR_RETURN(MirrorView view, ViewOf(record, waiter));
  ASSIGN_OR_RETURN(v1::ListHistoryResponse response, ListStates(view, last));
  response.set_repository(record->id());
  return response;
}

absl::StatusOr<std::unique_ptr<GitRepository>> HostedIngestor::OpenMirror(const std::string& id) {
  ASSIGN_OR_RETURN(const RecordPointer record,
                   directory_.Find(rpc::OwnerContext(id), v1::ACCESS_READ));
  Waiter waiter(UntilStopped(absl::OkStatus), kLongestWaitForMirror);
  ASSIGN_OR_RETURN(MirrorView view, ViewOf(record, waiter));
  auto git = view.OpenGit();
  if (!waiter.gave_up_at()) return git;
  return absl::UnavailableError("the server is still fetching the repository; ask again");
}

absl::StatusOr<RecordPointer> HostedIngestor::Admit(const v1::RequestContext& context,
                                                    const v1::Worktree& worktree,
                                                    v1::Access needed) {
  if (!worktree.path().empty()) {
    return absl::InvalidArgumentError("a server takes a repository's name, and never a path");
  }
  return directory_.Find(context, needed);
}

StillWanted HostedIngestor::UntilStopped(const StillWanted& alive) const {
  return [this, alive] {
    return stopped_ ? absl::UnavailableError("the server is stopping; ask again") : alive();
  };
}

absl::StatusOr<MirrorView> HostedIngestor::ViewOf(const RecordPointer& record, Waiter& waiter) {
  ASSIGN_OR_RETURN(auto open, repositories_.Open(record->id()));
  return MirrorView(repositories_, tables_, record, std::move(open), waiter);
}

absl::StatusOr<v1::RefState> HostedIngestor::FindState(const RecordPointer& record,
                                                       const v1::ResolveRequest& request,
                                                       Waiter& waiter) {
  if (request.rev().empty() && !request.has_at() && !request.has_known_at() &&
      !request.merge_base()) {
    return ResolveDefaultBranch(repositories_, tables_, *record, waiter);
  }
  RETURN_IF_ERROR(CheckRevision(request));
  if (request.rev().starts_with(kDependenciesRevision)) {
    return absl::FailedPreconditionError(
        "a server has no installed dependencies; ask a local Codelore about them");
  }
  ASSIGN_OR_RETURN(MirrorView view, ViewOf(record, waiter));
  return view.Find(request);
}

absl::Status HostedIngestor::SyncNow(const RepositoryRecord& record, bool full, Waiter& waiter) {
  RETURN_IF_ERROR(RequestJob(tables_, record.id(), full));
  const int64_t requested = absl::ToUnixMicros(absl::Now());
  announce_(record.id());
  while (true) {
    ASSIGN_OR_RETURN(const Row<JobRecord> job, tables_.Get<JobRecord>(record.id()));
    if (!job.exists() || job.record.requested_at() > requested) return absl::OkStatus();
    if (job.record.retry_at() != 0) return absl::FailedPreconditionError(job.record.error());
    ASSIGN_OR_RETURN(const auto progress, tables_.Get<ProgressRecord>(record.id()));
    RETURN_IF_ERROR(waiter.Pause(ProgressOf(Report(record, job, progress, {}))));
  }
}

}  // namespace codelore::ingest
