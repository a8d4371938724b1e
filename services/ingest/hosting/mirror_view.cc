#include "services/ingest/hosting/mirror_view.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "lib/encoding/file_name.h"
#include "services/ingest/hosting/jobs.h"
#include "services/ingest/hosting/report.h"
#include "services/ingest/indexing/revisions.h"

namespace codelore::ingest {
namespace {

bool IsCommitId(std::string_view rev) {
  return rev.size() == 2 * sizeof(ObjectId) && std::ranges::all_of(rev, absl::ascii_isxdigit);
}

// For a branch that the catalog has as indexed, but whose ref went with a damaged index.
absl::StatusOr<v1::RefState> IndexAgain(HostedRepositories& repositories, const Tables& tables,
                                        const RepositoryRecord& record,
                                        const v1::IndexedBranch& branch, Waiter& waiter) {
  ASSIGN_OR_RETURN(const auto open, repositories.Open(record.id()));
  RETURN_IF_ERROR(open->OpenGit(std::make_shared<RepositoryRecord>(record), waiter).status());
  v1::RefState state;
  ASSIGN_OR_RETURN(*state.mutable_snapshot(), open->SnapshotOf(branch.commit(), waiter));
  state.set_commit(branch.commit());
  state.set_revision(RevisionLabel(UnescapeFileName(branch.name()), branch.commit()));
  // The job sets the refs. One that is failing already keeps its pauses.
  ASSIGN_OR_RETURN(const Row<JobRecord> job, tables.Get<JobRecord>(record.id()));
  if (!job.exists()) RETURN_IF_ERROR(RequestJob(tables, record.id()));
  return state;
}

}  // namespace

v1::IndexProgress ProgressOf(const v1::Repository& repository) {
  if (repository.has_progress()) return repository.progress();
  v1::IndexProgress progress;
  progress.set_phase("waiting");
  return progress;
}

absl::StatusOr<v1::RefState> ResolveDefaultBranch(HostedRepositories& repositories,
                                                  const Tables& tables,
                                                  const RepositoryRecord& record, Waiter& waiter) {
  const std::string ref = repositories.RefsOf(record.id()).worktree();
  absl::StatusOr<v1::RefState> state = repositories.present_refs().Read(record.id(), ref);
  while (HasNoState(state.status())) {
    ASSIGN_OR_RETURN(const v1::Repository report, Report(tables, record));
    const auto indexed =
        std::ranges::find(report.branches(), report.default_branch(), &v1::IndexedBranch::name);
    const bool is_coming = report.state() == v1::REPOSITORY_STATE_QUEUED ||
                           report.state() == v1::REPOSITORY_STATE_INDEXING;
    if (is_coming) RETURN_IF_ERROR(waiter.Pause(ProgressOf(report)));
    state = repositories.present_refs().Read(record.id(), ref);
    if (is_coming || !HasNoState(state.status())) continue;
    if (indexed != report.branches().end()) {
      return IndexAgain(repositories, tables, record, *indexed, waiter);
    }
    return absl::FailedPreconditionError(
        absl::StrCat(record.name(), " is not indexed: ",
                     report.error().empty() ? "its origin has no commit yet" : report.error()));
  }
  return state;
}

MirrorView::MirrorView(HostedRepositories& repositories, const Tables& tables, RecordPointer record,
                       std::shared_ptr<HostedRepository> open, Waiter& waiter)
    : repositories_(repositories),
      tables_(tables),
      record_(std::move(record)),
      open_(std::move(open)),
      waiter_(waiter) {}

absl::StatusOr<v1::RefState> MirrorView::Find(v1::ResolveRequest request) {
  ASSIGN_OR_RETURN(*request.mutable_rev(), InMirror(request.rev()));
  ASSIGN_OR_RETURN(head_, InMirror(request.head()));
  if (!request.has_at() && !request.has_known_at() && !request.merge_base()) {
    absl::StatusOr<v1::RefState> state = FindWithoutGit(request.rev());
    if (!absl::IsNotFound(state.status())) return state;
  }
  // Otherwise the first index would be made twice.
  RETURN_IF_ERROR(Present().status());
  absl::StatusOr<v1::RefState> state = FindRevision(*this, request);
  if (!absl::IsNotFound(state.status()) || !(MirrorLacks(request.rev()) || MirrorLacks(head_))) {
    return state;
  }
  absl::Status fetched = open_->CatchUp(record_, waiter_);
  if (fetched.ok()) return FindRevision(*this, request);
  if (!absl::IsUnavailable(fetched)) return fetched;
  return absl::NotFoundError(absl::StrCat(state.status().message(),
                                          "; the origin could not be asked: ", fetched.message()));
}

absl::StatusOr<v1::RefState> MirrorView::FindWithoutGit(const std::string& rev) {
  if (rev.empty() || rev == "HEAD") return Present();
  if (IsCommitId(rev)) {
    v1::RefState state;
    state.set_commit(absl::AsciiStrToLower(rev));
    state.set_snapshot(open_->KnownSnapshot(state.commit()));
    state.set_revision(RevisionLabel(state.commit(), state.commit()));
    if (!state.snapshot().empty()) return state;
  }
  absl::StatusOr<v1::RefState> state =
      repositories_.present_refs().Read(record_->id(), refs().branch(rev));
  return HasNoState(state.status()) ? absl::NotFoundError("no such branch is indexed") : state;
}

bool MirrorView::MirrorLacks(const std::string& rev) {
  if (rev.empty()) return false;
  const auto git = open_->mirror().Open();
  return git.ok() && absl::IsNotFound((*git)->ResolveCommit(rev).status());
}

absl::StatusOr<std::unique_ptr<GitRepository>> MirrorView::OpenGit() {
  return open_->OpenGit(record_, waiter_);
}

absl::StatusOr<v1::RefState> MirrorView::Present() {
  return ResolveDefaultBranch(repositories_, tables_, *record_, waiter_);
}

absl::StatusOr<std::string> MirrorView::Head() {
  if (!head_.empty()) return head_;
  ASSIGN_OR_RETURN(const v1::RefState present, Present());
  return present.commit();
}

absl::StatusOr<std::string> MirrorView::SnapshotOf(const GitRepository& /*git*/,
                                                   const std::string& commit) {
  return open_->SnapshotOf(commit, waiter_);
}

}  // namespace codelore::ingest
