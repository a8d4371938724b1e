#include "services/ingest/indexing/history.h"

#include <algorithm>
#include <ranges>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/status/macros.h"
#include "services/ingest/indexing/commit_indexer.h"
#include "services/ingest/indexing/commit_times.h"

namespace codelore::ingest {
namespace {

using Intervals = absl::flat_hash_map<std::string, CommitInterval>;

// The intervals before Codelore first saw a branch, by commit.
absl::StatusOr<Intervals> UnseenPast(const CheckoutRefs& refs, const GitRepository& git,
                                     const std::string& branch, const std::string& tip) {
  ASSIGN_OR_RETURN(const std::vector<v1::RefState> states, refs.Timeline(refs.branch(branch)));
  const auto first_seen = std::ranges::find_if_not(states, IsCommitDate, &v1::RefState::valid_from);
  std::vector<GitCommit> chain = git.FirstParents(tip, kLongestHistory);
  int64_t end = absl::ToUnixMicros(absl::Now());
  if (first_seen != states.end()) {
    end = first_seen->valid_from();
    // After a force push, the branch's past is that of the commit that was seen.
    if (std::ranges::find(chain, first_seen->commit(), &GitCommit::id) == chain.end()) {
      chain = git.FirstParents(first_seen->commit(), kLongestHistory);
    }
  }
  Intervals intervals;
  for (const CommitInterval& each : IntervalsBefore(end, chain)) intervals[each.commit] = each;
  return intervals;
}

v1::BackfillResponse Plan(const GitRepository& git, size_t found, size_t asked) {
  v1::BackfillResponse response;
  response.set_commits_total(found);
  if (found < asked) {
    response.set_warning(absl::StrCat(
        "history has only ", found, found == 1 ? " commit" : " commits", " along first parents",
        git.IsShallow() ? ", as this clone is shallow; `git fetch --unshallow` gets the rest"
                        : ""));
  }
  return response;
}

void AddEntry(const v1::RefState& state, v1::ListHistoryResponse& response) {
  v1::HistoryEntry& entry = *response.add_entries();
  entry.set_snapshot(state.snapshot());
  entry.set_revision(state.revision());
  entry.set_time(state.valid_from() != 0 ? state.valid_from() : absl::ToUnixMicros(absl::Now()));
}

absl::Status AddCommits(const CheckoutRefs& refs, const GitRepository& git,
                        const v1::RefState& last, v1::ListHistoryResponse& response) {
  ASSIGN_OR_RETURN(auto snapshots, refs.IndexedCommits());
  if (!last.uncommitted()) snapshots[last.commit()] = last.snapshot();
  // One place is left for a state with edits.
  const std::vector<GitCommit> chain = git.FirstParents(last.commit(), kLongestHistory - 1);
  for (const GitCommit& commit : std::views::reverse(chain)) {
    const auto snapshot = snapshots.find(commit.id);
    if (snapshot == snapshots.end()) continue;
    v1::HistoryEntry& entry = *response.add_entries();
    entry.set_snapshot(snapshot->second);
    entry.set_revision(RevisionLabel(commit.id, commit.id));
    entry.set_time(commit.time);
    entry.set_commit(commit.id);
    entry.set_author(commit.author);
    entry.set_subject(commit.subject);
  }
  return absl::OkStatus();
}

absl::Status AddSeenStates(const CheckoutRefs& refs, const v1::RefState& last,
                           v1::ListHistoryResponse& response) {
  ASSIGN_OR_RETURN(std::vector<v1::RefState> states, refs.Timeline(refs.worktree()));
  const auto is_later = [&](const v1::RefState& state) {
    return last.valid_from() != 0 && state.valid_from() > last.valid_from();
  };
  std::erase_if(states, is_later);
  while (!states.empty() && states.back().snapshot() != last.snapshot()) states.pop_back();
  for (size_t i = states.size() - std::min(states.size(), kLongestHistory); i < states.size();
       ++i) {
    AddEntry(states[i], response);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status BackfillHistory(CloneView& clone, const v1::BackfillRequest& request,
                             Progress& progress,
                             absl::FunctionRef<absl::Status(const v1::BackfillResponse&)> report) {
  if (request.commits() == 0 || request.commits() > kLongestHistory) {
    return absl::InvalidArgumentError(
        absl::StrCat("the number of commits must be from 1 to ", kLongestHistory));
  }
  ASSIGN_OR_RETURN(const auto git, clone.OpenGit());
  const std::string rev = request.rev().empty() ? "HEAD" : request.rev();
  ASSIGN_OR_RETURN(const std::string tip, git->ResolveCommit(rev));
  const std::vector<GitCommit> commits = git->FirstParents(tip, request.commits());
  v1::BackfillResponse response = Plan(*git, commits.size(), request.commits());
  RETURN_IF_ERROR(report(response));

  // The present is indexed first, so that it is the base and the past is layers over it.
  RETURN_IF_ERROR(clone.Present().status());
  const CheckoutRefs& refs = clone.refs();
  const std::string branch = rev == "HEAD" ? git->ReadHead().branch : rev;
  Intervals past;
  if (rev == "HEAD" || git->HasBranch(rev)) {
    ASSIGN_OR_RETURN(past, UnseenPast(refs, *git, branch, tip));
  }
  const v1::Settings local = clone.SettingsOverCommits(*git);
  CommitIndexer indexer(clone.indexer(), refs, "backfill");
  for (const GitCommit& commit : commits) {
    ASSIGN_OR_RETURN(const std::string snapshot,
                     indexer.Index(*git, commit.id, local, FactsCache::kReadOnly, progress));
    std::vector<v1::RefState> moves(1);
    moves[0].set_ref(refs.backfill());
    moves[0].set_snapshot(snapshot);
    moves[0].set_commit(commit.id);
    moves[0].set_revision(RevisionLabel(branch, commit.id));
    if (const auto interval = past.find(commit.id); interval != past.end()) {
      moves.push_back(moves[0]);
      moves[1].set_ref(refs.branch(branch));
      moves[1].set_valid_from(interval->second.from);
      moves[1].set_valid_to(interval->second.to);
    }
    RETURN_IF_ERROR(clone.indexer().store().MoveRefs(moves));
    response.set_commits_done(response.commits_done() + 1);
    RETURN_IF_ERROR(report(response));
    RETURN_IF_ERROR(progress.CheckAlive());
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::ListHistoryResponse> ListStates(CloneView& clone, const v1::RefState& last) {
  v1::ListHistoryResponse response;
  const auto git = clone.OpenGit();
  if (!absl::IsFailedPrecondition(git.status())) RETURN_IF_ERROR(git.status());
  RETURN_IF_ERROR(git.ok() && !last.commit().empty()
                      ? AddCommits(clone.refs(), **git, last, response)
                      : AddSeenStates(clone.refs(), last, response));
  if (response.entries().empty() || response.entries().rbegin()->snapshot() != last.snapshot()) {
    AddEntry(last, response);
  }
  return response;
}

}  // namespace codelore::ingest
