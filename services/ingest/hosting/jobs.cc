#include "services/ingest/hosting/jobs.h"

#include <algorithm>
#include <utility>

#include "absl/random/random.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/encoding/utf8.h"
#include "services/ingest/sources/location.h"

namespace codelore::ingest {
namespace {

constexpr absl::Duration kFirstPause = absl::Seconds(1);
constexpr absl::Duration kLongestPause = absl::Minutes(5);
// One failure is mostly a passing one, which answers need not mention.
constexpr uint32_t kFailuresWorthTelling = 2;

int64_t NowMicros() { return absl::ToUnixMicros(absl::Now()); }

// The chance part keeps the repositories of one host from all coming back together.
absl::Duration PauseAfter(uint32_t failures) {
  absl::InsecureBitGen random;
  const absl::Duration pause = kFirstPause * (1 << std::min(failures - 1, 20U));
  return std::min(pause, kLongestPause) * absl::Uniform(random, 0.75, 1.0);
}

absl::Status AddRequest(const Tables& tables, const std::string& id, bool full, Changes& changes) {
  ASSIGN_OR_RETURN(Row<JobRecord> job, tables.Get<JobRecord>(id));
  changes.Require(id, job);
  if (!job.exists()) job.record.set_requested_at(NowMicros());
  if (full) job.record.set_full(true);
  job.record.clear_retry_at();
  changes.Put(id, job.record);
  return absl::OkStatus();
}

absl::StatusOr<RepositoryRecord> Require(const Tables& tables, const std::string& id,
                                         Changes& changes) {
  ASSIGN_OR_RETURN(Row<RepositoryRecord> row, tables.Get<RepositoryRecord>(id));
  if (!row.exists()) return absl::NotFoundError("the repository has been removed");
  changes.Require(id, row);
  return std::move(row.record);
}

absl::Status TakeName(const Tables& tables, const std::string& name, const std::string& id,
                      Changes& changes) {
  ASSIGN_OR_RETURN(const v1::CatalogRow taken, tables.Get(kNamesTable, name));
  if (taken.version() != 0 && taken.value() != id) {
    return absl::AlreadyExistsError(
        absl::StrCat("another repository is named ", name, "; choose a name with --name"));
  }
  changes.Require(kNamesTable, name, taken.version());
  changes.Put(kNamesTable, name, id);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<bool> PutRepository(const Tables& tables, const RepositoryRecord& wanted,
                                   const std::string& usual_name) {
  const std::string& id = wanted.id();
  bool is_new = false;
  RETURN_IF_ERROR(tables.Write([&](Changes& changes) -> absl::Status {
    ASSIGN_OR_RETURN(Row<RepositoryRecord> row, tables.Get<RepositoryRecord>(id));
    RepositoryRecord& record = row.record;
    if (record.removing()) {
      return absl::FailedPreconditionError(
          "the repository is still being removed; `codelore repo list` shows how that goes");
    }
    changes.Require(id, row);
    is_new = !row.exists();
    if (is_new) {
      record.set_id(id);
      record.set_name(usual_name);
      record.set_added_at(NowMicros());
    } else {
      changes.Remove(kNamesTable, record.name());
    }
    if (!wanted.name().empty()) record.set_name(wanted.name());
    record.set_url(wanted.url());
    record.set_credential(wanted.credential());
    *record.mutable_branch_patterns() = wanted.branch_patterns();
    changes.Put(id, record);
    RETURN_IF_ERROR(TakeName(tables, record.name(), id, changes));
    changes.Put(kAliasesTable, NormalizeOrigin(record.url()), id);
    return AddRequest(tables, id, /*full=*/false, changes);
  }));
  return is_new;
}

absl::Status BeginRemoval(const Tables& tables, const std::string& id, bool keep_knowledge) {
  return tables.Write([&](Changes& changes) -> absl::Status {
    ASSIGN_OR_RETURN(RepositoryRecord record, Require(tables, id, changes));
    if (record.removing()) return absl::OkStatus();
    record.set_removing(true);
    record.set_keep_knowledge(keep_knowledge);
    changes.Put(id, record);
    changes.Remove(kNamesTable, record.name());
    changes.Remove(kAliasesTable, NormalizeOrigin(record.url()));
    JobRecord job;
    job.set_requested_at(NowMicros());
    changes.Put(id, job);
    return absl::OkStatus();
  });
}

absl::Status EndRemoval(const Tables& tables, const std::string& id) {
  return tables.Write([&](Changes& changes) -> absl::Status {
    ASSIGN_OR_RETURN(const Row<RepositoryRecord> row, tables.Get<RepositoryRecord>(id));
    if (!row.record.removing()) return absl::OkStatus();
    changes.Require(id, row);
    changes.Remove<RepositoryRecord>(id);
    changes.Remove<SyncRecord>(id);
    changes.Remove<JobRecord>(id);
    changes.Remove<ProgressRecord>(id);
    return absl::OkStatus();
  });
}

absl::Status RequestJob(const Tables& tables, const std::string& id, bool full) {
  return tables.Write([&](Changes& changes) -> absl::Status {
    RETURN_IF_ERROR(Require(tables, id, changes).status());
    return AddRequest(tables, id, full, changes);
  });
}

absl::StatusOr<bool> BeginRun(const Tables& tables, const std::string& id) {
  bool was_lost = false;
  RETURN_IF_ERROR(tables.Write([&](Changes& changes) -> absl::Status {
    ASSIGN_OR_RETURN(Row<JobRecord> job, tables.Get<JobRecord>(id));
    ASSIGN_OR_RETURN(const Row<ProgressRecord> left, tables.Get<ProgressRecord>(id));
    was_lost = job.exists() && left.exists();
    // The usual job starts at once and is spared the write. If it is lost, it is no longer new.
    const bool is_new = absl::Microseconds(NowMicros() - job.record.requested_at()) < kFirstPause;
    if (!job.exists() || (is_new && !was_lost)) return absl::OkStatus();
    changes.Require(id, job);
    ProgressRecord progress;
    progress.set_phase("fetching");
    changes.Put(id, progress);
    if (!was_lost) return absl::OkStatus();
    job.record.set_lost_runs(job.record.lost_runs() + 1);
    changes.Put(id, job.record);
    return absl::OkStatus();
  }));
  return was_lost;
}

absl::Status AbandonRun(const Tables& tables, const std::string& id) {
  Changes changes;
  changes.Remove<ProgressRecord>(id);
  return tables.WriteOnce(std::move(changes));
}

absl::Status EndRun(const Tables& tables, const std::string& id, const Row<JobRecord>& job,
                    absl::Time started, const absl::StatusOr<SyncOutcome>& outcome) {
  return tables.Write([&](Changes& changes) -> absl::Status {
    ASSIGN_OR_RETURN(const RepositoryRecord before, Require(tables, id, changes));
    ASSIGN_OR_RETURN(Row<JobRecord> now, tables.Get<JobRecord>(id));
    changes.Require(id, now);
    changes.Remove<ProgressRecord>(id);
    // Another worker has done it. What this run wrote may be the older, so a further one checks.
    if (!now.exists()) return AddRequest(tables, id, /*full=*/false, changes);
    const bool was_asked_again = now.version != job.version;
    RepositoryRecord record = before;
    JobRecord& next = now.record;
    if (outcome.ok()) {
      changes.Put(id, outcome->sync);
      record.set_default_branch(outcome->default_branch);
      record.set_settings(outcome->settings);
      record.mutable_warnings()->Assign(outcome->warnings.begin(), outcome->warnings.end());
    }
    const absl::Status& status = outcome.ok() ? outcome->failure : outcome.status();
    if (status.ok()) {
      record.clear_failing_since();
      const bool full = next.full() && !job.record.full();
      next.Clear();
      next.set_full(full);
      next.set_requested_at(absl::ToUnixMicros(started));
    } else {
      next.set_failures(next.failures() + 1);
      next.set_error(ToValidUtf8(status.message()));
      if (!was_asked_again) {
        next.set_retry_at(absl::ToUnixMicros(absl::Now() + PauseAfter(next.failures())));
      }
      if (next.failures() >= kFailuresWorthTelling) record.set_failing_since(next.requested_at());
    }
    if (status.ok() && !was_asked_again) {
      changes.Remove<JobRecord>(id);
    } else {
      changes.Put(id, next);
    }
    if (record.SerializeAsString() != before.SerializeAsString()) changes.Put(id, record);
    return absl::OkStatus();
  });
}

}  // namespace codelore::ingest
