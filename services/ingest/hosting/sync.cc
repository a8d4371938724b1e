#include "services/ingest/hosting/sync.h"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/encoding/file_name.h"
#include "lib/settings/config_file.h"

namespace codelore::ingest {
namespace {

constexpr int kMostAttempts = 3;

using RefStates = std::map<std::string, v1::RefState>;

absl::StatusOr<RefStates> ReadRefs(const SnapshotStore& store, const CheckoutRefs& refs) {
  ASSIGN_OR_RETURN(const auto states, store.ListRefs(refs.branch(""), /*with_history=*/false));
  RefStates by_ref;
  for (const v1::RefState& state : states) by_ref[state.ref()] = state;
  absl::StatusOr<v1::RefState> head = store.ReadRef(refs.worktree());
  if (head.ok()) {
    by_ref[refs.worktree()] = *std::move(head);
  } else if (!HasNoState(head.status())) {
    return head.status();
  }
  return by_ref;
}

// As GitRepository words an object that is damaged or missing.
bool IsGitFailure(const absl::Status& status) {
  return status.message().starts_with("cannot read from git") ||
         status.message().starts_with("this clone lacks");
}

class Run {
 public:
  Run(HostedRepository& repository, const Tables& tables, const SyncRequest& request,
      Progress& progress)
      : repository_(repository),
        tables_(tables),
        request_(request),
        progress_(progress),
        store_(repository.indexer().store()),
        refs_(repository.refs()) {}

  absl::StatusOr<SyncOutcome> Go() && {
    ASSIGN_OR_RETURN(Row<SyncRecord> last, tables_.Get<SyncRecord>(request_.record.id()));
    last_ = std::move(last.record);
    ASSIGN_OR_RETURN(read_, ReadRefs(store_, refs_));
    progress_.Begin(Phase::kFetching);
    ASSIGN_OR_RETURN(origin_,
                     repository_.mirror().Update(request_.record, last_.refs_digest(), Alive()));
    ASSIGN_OR_RETURN(git_, repository_.mirror().Open());

    RefStates unwanted = read_;
    if (!origin_.head.empty()) unwanted.erase(refs_.worktree());
    for (const std::string& branch : WantedBranches()) {
      unwanted.erase(refs_.branch(branch));
      absl::Status status = Update(branch);
      // These concern no single branch.
      if (absl::IsAborted(status) || absl::IsUnavailable(status)) return status;
      RETURN_IF_ERROR(progress_.CheckAlive());
      if (status.ok()) continue;
      outcome_.failure.Update(absl::Status(
          status.code(),
          absl::StrCat("cannot index ", EscapeFileName(branch), ": ", status.message())));
    }
    std::vector<v1::RefState> ends;
    for (const auto& [ref, state] : unwanted) ends.emplace_back().set_ref(ref);
    RETURN_IF_ERROR(Move(ends));

    if (!origin_.head.empty()) ReadConfig();
    outcome_.default_branch = EscapeFileName(origin_.head);
    outcome_.sync.set_refs_digest(origin_.digest);
    outcome_.sync.set_indexer(outcome_.failure.ok() ? IndexerVersion() : last_.indexer());
    outcome_.sync.set_indexed_at(outcome_.has_changed ? absl::ToUnixMicros(absl::Now())
                                                      : last_.indexed_at());
    outcome_.sync.set_work(Work().SerializeAsString());
    if (git_is_damaged_) RETURN_IF_ERROR(repository_.mirror().Discard(Alive()));
    return std::move(outcome_);
  }

 private:
  StillWanted Alive() const {
    return [this] { return progress_.CheckAlive(); };
  }

  v1::IndexWork Work() const {
    v1::IndexWork work;
    work.set_files_changed(progress_.files_changed);
    work.set_files_parsed(progress_.files_parsed);
    work.set_files_linked(progress_.files_linked);
    work.set_milliseconds(progress_.milliseconds);
    return work;
  }

  // The default branch comes first.
  std::vector<std::string> WantedBranches() {
    std::vector<std::string> wanted;
    if (!origin_.head.empty()) wanted.push_back(origin_.head);
    for (const auto& [name, commit] : origin_.branches) {
      const auto matches = [&name = name](const std::string& pattern) {
        return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
      };
      if (name != origin_.head && std::ranges::any_of(request_.record.branch_patterns(), matches)) {
        wanted.push_back(name);
      }
    }
    if (wanted.size() <= kMostBranches) return wanted;
    outcome_.warnings.push_back(absl::StrCat(wanted.size(), " branches match, and only ",
                                             kMostBranches, " are indexed on each push"));
    std::map<std::string, int64_t> times;
    for (const std::string& name : wanted) {
      for (const GitCommit& tip : git_->FirstParents(origin_.branches[name], 1)) {
        times[name] = tip.time;
      }
    }
    std::ranges::stable_sort(wanted.begin() + 1, wanted.end(), std::greater(),
                             [&](const std::string& name) { return times[name]; });
    wanted.resize(kMostBranches);
    return wanted;
  }

  absl::Status Update(const std::string& branch) {
    const std::string& commit = origin_.branches[branch];
    const bool is_default = branch == origin_.head;
    v1::RefState state = read_[refs_.branch(branch)];
    int64_t indexed_at = state.valid_from();
    const bool anew = is_default && request_.full;
    if (anew || state.commit() != commit || last_.indexer() != IndexerVersion()) {
      RETURN_IF_ERROR(request_.before_indexing(EscapeFileName(branch)));
      progress_.Begin(Phase::kScanning);
      const absl::StatusOr<std::string> snapshot = repository_.IndexBranch(
          *git_, branch, commit, anew ? FactsCache::kReplace : FactsCache::kUse, progress_);
      git_is_damaged_ |= IsGitFailure(snapshot.status());
      RETURN_IF_ERROR(snapshot.status());
      state.set_snapshot(*snapshot);
      indexed_at = absl::ToUnixMicros(absl::Now());
      outcome_.has_changed = true;
    }
    state.set_commit(commit);
    state.set_revision(RevisionLabel(branch, commit));
    state.clear_valid_from();
    std::vector<v1::RefState> moves;
    for (const std::string& ref : {refs_.branch(branch), is_default ? refs_.worktree() : ""}) {
      if (ref.empty()) continue;
      const v1::RefState& old = read_[ref];
      if (old.snapshot() == state.snapshot() && old.commit() == commit &&
          old.revision() == state.revision()) {
        continue;
      }
      moves.emplace_back(state).set_ref(ref);
    }
    RETURN_IF_ERROR(Move(moves));
    SyncRecord::Branch& indexed = *outcome_.sync.add_branches();
    indexed.set_name(EscapeFileName(branch));
    indexed.set_commit(commit);
    indexed.set_snapshot(state.snapshot());
    indexed.set_indexed_at(indexed_at);
    return absl::OkStatus();
  }

  absl::Status Move(const std::vector<v1::RefState>& moves) {
    if (moves.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto now, tables_.Get<RepositoryRecord>(request_.record.id()));
    if (now.record.removing() || now.record.added_at() != request_.record.added_at()) {
      return absl::UnavailableError("the repository has been removed");
    }
    std::map<std::string, int64_t> if_valid_from;
    for (const v1::RefState& move : moves) {
      if_valid_from[move.ref()] = read_[move.ref()].valid_from();
    }
    outcome_.has_changed = true;
    absl::Status status = store_.MoveRefs(moves, if_valid_from);
    request_.after_moving_refs();
    return status;
  }

  void ReadConfig() {
    ParsedConfig config =
        ParseConfig(ReadCommittedConfig(*git_, origin_.branches[origin_.head]).value_or(""),
                    kRepositoryConfigName);
    // The others have had their effect on the snapshot, or have none on a server.
    v1::Settings settings;
    if (config.settings.has_max_depth()) settings.set_max_depth(config.settings.max_depth());
    if (config.settings.has_max_tokens()) settings.set_max_tokens(config.settings.max_tokens());
    outcome_.settings = settings.SerializeAsString();
    config.problems.resize(std::min<size_t>(config.problems.size(), 10));
    outcome_.warnings.insert(outcome_.warnings.end(), config.problems.begin(),
                             config.problems.end());
  }

  HostedRepository& repository_;
  const Tables& tables_;
  const SyncRequest& request_;
  Progress& progress_;
  const SnapshotStore& store_;
  const CheckoutRefs& refs_;

  SyncRecord last_;
  RefStates read_;
  OriginRefs origin_;
  std::unique_ptr<GitRepository> git_;
  bool git_is_damaged_ = false;
  SyncOutcome outcome_;
};

}  // namespace

absl::StatusOr<SyncOutcome> Sync(HostedRepository& repository, const Tables& tables,
                                 const SyncRequest& request, Progress& progress) {
  for (int attempt = 1;; ++attempt) {
    absl::StatusOr<SyncOutcome> outcome = Run(repository, tables, request, progress).Go();
    if (!absl::IsAborted(outcome.status()) || attempt == kMostAttempts) return outcome;
  }
}

absl::StatusOr<bool> IsInSync(const HostedRepositories& repositories, const Tables& tables,
                              const RepositoryRecord& record, const StillWanted& alive) {
  ASSIGN_OR_RETURN(const OriginRefs origin,
                   repositories.git().ListOrigin(record, GitProgram::Head::kSkip, alive));
  ASSIGN_OR_RETURN(const Row<SyncRecord> last, tables.Get<SyncRecord>(record.id()));
  if (last.record.refs_digest() != origin.digest || last.record.indexer() != IndexerVersion()) {
    return false;
  }
  // A backup's catalog may be newer than its refs.
  const CheckoutRefs refs = repositories.RefsOf(record.id());
  ASSIGN_OR_RETURN(RefStates states, ReadRefs(repositories.StoreOf(record.id()), refs));
  return std::ranges::all_of(last.record.branches(), [&](const SyncRecord::Branch& branch) {
    return states[refs.branch(UnescapeFileName(branch.name()))].commit() == branch.commit();
  });
}

}  // namespace codelore::ingest
