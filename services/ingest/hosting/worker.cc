#include "services/ingest/hosting/worker.h"

#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/logging/logging.h"
#include "lib/metrics/metrics.h"
#include "services/ingest/hosting/sync.h"

namespace codelore::ingest {
namespace {

// From then on each loss counts as a failure, so that a repository which kills its worker does so
// ever more seldom.
constexpr uint32_t kMostLostRuns = 3;

metrics::Counter JobsThatEnded(const std::string& result) {
  return metrics::Counter("codelore_index_jobs_total", "Runs of repositories' jobs.",
                          {{"result", result}});
}

void Report(const RepositoryRecord& record, const absl::StatusOr<SyncOutcome>& outcome,
            absl::Duration elapsed) {
  const absl::Status& status = outcome.ok() ? outcome->failure : outcome.status();
  const logging::Field repository = {"repository", record.name()};
  const logging::Field seconds = {"seconds", absl::ToDoubleSeconds(elapsed)};
  JobsThatEnded(!status.ok() ? "failed" : outcome->has_changed ? "ok" : "unchanged").Add();
  if (!status.ok()) {
    logging::Write(absl::LogSeverity::kWarning, "job failed",
                   {repository, seconds, {"error", status.message()}});
  } else if (outcome->has_changed) {
    logging::Write(absl::LogSeverity::kInfo, record.removing() ? "removed" : "indexed",
                   {repository, seconds});
  }
}

}  // namespace

Task::Task()
    : progress_([this] {
        return cancelled_ ? absl::CancelledError("the job was stopped") : absl::OkStatus();
      }) {
  progress_.Begin(Phase::kFetching);
}

ProgressRecord Task::Describe() const {
  const v1::IndexProgress described = ingest::Describe(progress_);
  ProgressRecord record;
  record.set_phase(described.phase());
  record.set_files_done(described.files_done());
  record.set_files_total(described.files_total());
  const absl::MutexLock lock(mutex_);
  record.set_branch(branch_);
  return record;
}

void Task::SetBranch(const std::string& branch) {
  const absl::MutexLock lock(mutex_);
  branch_ = branch;
}

absl::Status Worker::Turns::Take(const Progress& progress) {
  const auto is_free = [this]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) { return free_ > 0; };
  const absl::MutexLock lock(mutex_);
  while (!mutex_.AwaitWithTimeout(absl::Condition(&is_free), absl::Milliseconds(100))) {
    RETURN_IF_ERROR(progress.CheckAlive());
  }
  --free_;
  return absl::OkStatus();
}

void Worker::Turns::Give() {
  const absl::MutexLock lock(mutex_);
  ++free_;
}

Worker::Worker(HostedRepositories& repositories, Tables tables, Free free, int turns)
    : repositories_(repositories),
      tables_(std::move(tables)),
      free_(std::move(free)),
      turns_for_all_files_(turns),
      turns_for_changes_(turns) {
  // A rate needs its series from the start.
  for (const char* result : {"ok", "unchanged", "failed"}) JobsThatEnded(result);
}

absl::Status Worker::Run(const std::string& id, Task& task) {
  const absl::Time started = absl::Now();
  // A removal must begin even when the disk is full.
  const bool last_was_lost = BeginRun(tables_, id).value_or(false);
  // In this order: a later change to the repository makes a later version of the job.
  ASSIGN_OR_RETURN(const Row<JobRecord> job, tables_.Get<JobRecord>(id));
  ASSIGN_OR_RETURN(const Row<RepositoryRecord> row, tables_.Get<RepositoryRecord>(id));
  if (!job.exists() || !row.exists()) return absl::OkStatus();
  const RepositoryRecord& record = row.record;

  absl::StatusOr<SyncOutcome> outcome = SyncOutcome{.has_changed = true};
  if (last_was_lost && job.record.lost_runs() >= kMostLostRuns) {
    outcome = absl::AbortedError(absl::StrCat("its worker has died ", job.record.lost_runs(),
                                              " times in this job; it may lack memory"));
  } else if (!record.removing()) {
    outcome = Index(record, job.record.full(), task);
  } else if (absl::Status removed = Remove(record, task); !removed.ok()) {
    outcome = std::move(removed);
  }
  if (!task.progress().CheckAlive().ok()) return AbandonRun(tables_, id);
  Report(record, outcome, absl::Now() - started);
  if (record.removing() && outcome.ok()) return EndRemoval(tables_, id);
  return EndRun(tables_, id, job, started, outcome);
}

bool Worker::Poll(const RepositoryRecord& record, Task& task) {
  const StillWanted alive = [&] { return task.progress().CheckAlive(); };
  // After a failure it is the job that reports it, and that tries again.
  if (IsInSync(repositories_, tables_, record, alive).value_or(false)) {
    // Packing can take minutes, which here hold up no push.
    if (const auto open = repositories_.IfOpen(record.id())) open->mirror().Pack(alive);
    return false;
  }
  return alive().ok() && RequestJob(tables_, record.id()).ok();
}

absl::StatusOr<SyncOutcome> Worker::Index(const RepositoryRecord& record, bool full, Task& task) {
  ASSIGN_OR_RETURN(const auto repository, repositories_.Open(record.id()));
  Turns* held = nullptr;
  const auto give_turn = [&] {
    if (held != nullptr) std::exchange(held, nullptr)->Give();
  };
  const absl::Cleanup give_last_turn = give_turn;
  Turns& turns =
      full || record.default_branch().empty() ? turns_for_all_files_ : turns_for_changes_;
  // Other repositories get their turn between two branches.
  const auto before_indexing = [&](const std::string& branch) {
    give_turn();
    task.SetBranch(branch);
    task.progress().Begin(Phase::kWaiting);
    RETURN_IF_ERROR(turns.Take(task.progress()));
    held = &turns;
    return absl::OkStatus();
  };
  const auto after_moving_refs = [&] { repositories_.present_refs().Forget(record.id()); };
  return Sync(*repository, tables_, {record, full, before_indexing, after_moving_refs},
              task.progress());
}

absl::Status Worker::Remove(const RepositoryRecord& record, Task& task) {
  RETURN_IF_ERROR(repositories_.Discard(record.id(), [&] { return task.progress().CheckAlive(); }));
  return free_(record);
}

}  // namespace codelore::ingest
