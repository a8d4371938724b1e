#include "services/ingest/indexing/revisions.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/encoding/file_name.h"
#include "lib/settings/settings.h"
#include "lib/status/macros.h"
#include "lib/text/moments.h"
#include "services/ingest/indexing/commit_times.h"
#include "services/ingest/indexing/dependency_indexer.h"

namespace codelore::ingest {
namespace {

constexpr size_t kLongestRevision = 1000;

// One request for anything but the present working tree.
class RevisionLookup {
 public:
  RevisionLookup(CloneView& clone, const v1::ResolveRequest& request)
      : clone_(clone), request_(request), store_(clone.indexer().store()), git_(clone.OpenGit()) {
    if (request.has_at()) at_ = request.at();
    if (request.has_known_at()) known_at_ = request.known_at();
  }

  absl::StatusOr<v1::RefState> Find() {
    const std::string& rev = request_.rev();
    if (request_.merge_base()) return MergeBase();
    if (rev.empty()) return known_at_ && !at_ ? Recorded(Worktree(), {}) : CurrentBranchThen();
    if (auto mark = Mark(); !absl::IsNotFound(mark.status())) return mark;
    RETURN_IF_ERROR(NeedGit());
    if ((at_ || known_at_) && rev == "HEAD") return CurrentBranchThen();
    if ((at_ || known_at_) && IsBranch(rev)) return BranchThen(rev);
    ASSIGN_OR_RETURN(const std::string commit, git().ResolveCommit(rev));
    return IndexCommit(rev, commit);
  }

 private:
  const GitRepository& git() const { return **git_; }
  std::string Worktree() const { return clone_.refs().worktree(); }

  absl::Status NeedGit() const {
    if (!absl::IsFailedPrecondition(git_.status())) return git_.status();
    return absl::NotFoundError(absl::StrCat("unknown revision \"", request_.rev(),
                                            "\": it is no mark, and ", git_.status().message()));
  }

  // A branch that has been deleted is still known by its timeline.
  bool IsBranch(const std::string& name) const {
    if (git().HasBranch(name)) return true;
    const auto states = clone_.refs().Timeline(clone_.refs().branch(name));
    return states.ok() && !states->empty();
  }

  absl::StatusOr<v1::RefState> Mark() const {
    if (!clone_.MarksHideRevisions()) {
      RETURN_IF_ERROR(git_.status());
      if (git().ResolveCommit(request_.rev()).ok()) return absl::NotFoundError("it is no mark");
    }
    const std::string ref = "marks/" + request_.rev();
    absl::StatusOr<v1::RefState> mark = store_.ReadRef(ref);
    // What cannot be a mark's name may still be a git revision.
    if (absl::IsInvalidArgument(mark.status())) return absl::NotFoundError("no such mark");
    if (!mark.ok() || !known_at_) return mark;
    mark = Recorded(ref, {});
    if (!absl::IsNotFound(mark.status())) return mark;
    return absl::FailedPreconditionError(absl::StrCat(
        "the mark \"", request_.rev(), "\" was set after ", FormatPreciseMoment(*known_at_)));
  }

  absl::StatusOr<v1::RefState> MergeBase() {
    // A mark is an earlier state of this very work, edits included, so it is its own base.
    if (auto mark = Mark(); mark.ok()) return mark;
    RETURN_IF_ERROR(NeedGit());
    const std::string rev = request_.rev().empty() ? "HEAD" : request_.rev();
    ASSIGN_OR_RETURN(const std::string other, git().ResolveCommit(rev));
    ASSIGN_OR_RETURN(const std::string own, clone_.Head());
    ASSIGN_OR_RETURN(const std::string head, git().ResolveCommit(own));
    ASSIGN_OR_RETURN(const std::string base, git().MergeBase(other, head));
    return IndexCommit(base == other ? rev : base, base);
  }

  absl::StatusOr<v1::RefState> IndexCommit(std::string_view name, const std::string& commit) {
    ASSIGN_OR_RETURN(const std::string snapshot, clone_.SnapshotOf(git(), commit));
    v1::RefState state;
    state.set_snapshot(snapshot);
    state.set_commit(commit);
    state.set_revision(RevisionLabel(name, commit));
    return state;
  }

  // What a timeline says of `at`, as of known_at.
  absl::StatusOr<v1::RefState> Recorded(const std::string& ref, std::optional<int64_t> at) const {
    absl::StatusOr<v1::RefState> state = store_.ReadRef(ref, at, known_at_);
    const std::string moment = FormatPreciseMoment(at.value_or(known_at_.value_or(0)));
    if (absl::IsNotFound(state.status())) {
      const std::string by = at && known_at_ ? " by " + FormatPreciseMoment(*known_at_) : "";
      return absl::NotFoundError(absl::StrCat("Codelore had indexed nothing", by, " for ", moment,
                                              ", which is before its first record of this code"));
    }
    if (!absl::IsOutOfRange(state.status())) {
      RETURN_IF_ERROR(state.status());
      ASSIGN_OR_RETURN(const bool stored, store_.PinSnapshot(state->snapshot()));
      if (stored) return state;
    }
    return absl::OutOfRangeError(absl::StrCat(
        "the index of ", moment, " has expired; a git revision can still be asked for by name"));
  }

  absl::StatusOr<v1::RefState> CurrentBranchThen() {
    v1::RefState worktree;
    if (known_at_) {
      ASSIGN_OR_RETURN(worktree, Recorded(Worktree(), {}));
    } else {
      ASSIGN_OR_RETURN(worktree, clone_.Present());
    }
    if (worktree.commit().empty() || absl::IsFailedPrecondition(git_.status())) {
      return Recorded(Worktree(), at_);
    }
    RETURN_IF_ERROR(git_.status());
    return BranchThen(BranchInLabel(worktree.revision()));
  }

  absl::StatusOr<v1::RefState> BranchThen(const std::string& branch) {
    if (!known_at_ && !request_.rev().empty() && branch == git().ReadHead().branch) {
      RETURN_IF_ERROR(clone_.Present().status());
    }
    absl::StatusOr<v1::RefState> state = Recorded(clone_.refs().branch(branch), at_);
    if (!known_at_ && absl::IsNotFound(state.status())) return ByCommitDates(branch);
    RETURN_IF_ERROR(state.status());
    if (!known_at_) {
      const CommitInterval seen{state->commit(), state->valid_from(), state->valid_to()};
      if (const auto missed = MissedMove(seen, std::min(*at_, now_), git().MovesOf(branch))) {
        return IndexAndRecord(branch, *missed);
      }
    }
    return state->uncommitted() ? IndexCommit(branch, state->commit()) : state;
  }

  // Goes back from the next state on the timeline, which a later force push does not change.
  absl::StatusOr<v1::RefState> ByCommitDates(const std::string& branch) {
    ASSIGN_OR_RETURN(const auto states, clone_.refs().Timeline(clone_.refs().branch(branch)));
    const auto next = std::ranges::upper_bound(states, *at_, {}, &v1::RefState::valid_from);
    std::string tip = next == states.end() ? "" : next->commit();
    if (tip.empty()) {
      ASSIGN_OR_RETURN(tip,
                       git().ResolveCommit(branch == "HEAD" ? branch : "refs/heads/" + branch));
      if (*at_ >= now_) return IndexCommit(branch, tip);
    }
    const int64_t end = next == states.end() ? now_ : next->valid_from();
    const auto intervals = IntervalsBefore(end, git().FirstParents(tip, kLongestHistory));
    for (const CommitInterval& interval : intervals) {
      if (interval.from <= *at_) return IndexAndRecord(branch, Clip(interval, states, next));
    }
    return absl::NotFoundError(absl::StrCat(
        FormatPreciseMoment(*at_), " is before the history of ", EscapeFileName(branch),
        ", which starts at ", FormatPreciseMoment(intervals.empty() ? end : intervals.back().from),
        git().IsShallow() ? "; this clone is shallow, and `git fetch --unshallow` gets the rest"
                          : ""));
  }

  // Keeps an interval off the state before `next`.
  static CommitInterval Clip(CommitInterval interval, const std::vector<v1::RefState>& states,
                             std::vector<v1::RefState>::const_iterator next) {
    if (next != states.begin()) interval.from = std::max(interval.from, (next - 1)->valid_to());
    return interval;
  }

  // Once given, an answer is on the timeline, so that a later known_at finds it.
  absl::StatusOr<v1::RefState> IndexAndRecord(const std::string& branch,
                                              const CommitInterval& interval) {
    ASSIGN_OR_RETURN(v1::RefState state, IndexCommit(branch, interval.commit));
    state.set_ref(clone_.refs().branch(branch));
    state.set_valid_from(interval.from);
    state.set_valid_to(interval.to);
    RETURN_IF_ERROR(store_.MoveRefs({state}));
    return state;
  }

  CloneView& clone_;
  const v1::ResolveRequest& request_;
  const SnapshotStore& store_;
  const absl::StatusOr<std::unique_ptr<GitRepository>> git_;
  const int64_t now_ = absl::ToUnixMicros(absl::Now());
  std::optional<int64_t> at_;
  std::optional<int64_t> known_at_;
};

}  // namespace

absl::Status CheckRevision(const v1::ResolveRequest& request) {
  if (request.rev().size() > kLongestRevision || request.head().size() > kLongestRevision) {
    return absl::InvalidArgumentError(
        absl::StrCat("a revision may have at most ", kLongestRevision, " bytes"));
  }
  if (request.known_at() > absl::ToUnixMicros(absl::Now())) {
    return absl::InvalidArgumentError(
        absl::StrCat("knownAt ", FormatPreciseMoment(request.known_at()), " is in the future"));
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::RefState> FindRevision(CloneView& clone, const v1::ResolveRequest& request) {
  return RevisionLookup(clone, request).Find();
}

absl::StatusOr<Resolution> ResolveRevision(Checkout& checkout, const v1::ResolveRequest& request,
                                           Waiter& waiter) {
  if (request.rev().empty() && !request.has_at() && !request.has_known_at() &&
      !request.merge_base()) {
    const Effort usual = request.rescan() ? Effort::kRescan : Effort::kUsual;
    return checkout.ResolveWorktree(request.worktree().settings(),
                                    request.full() ? Effort::kFull : usual, waiter);
  }
  RETURN_IF_ERROR(CheckRevision(request));
  if (request.rev().starts_with(kDependenciesRevision)) {
    if (request.has_at() || request.has_known_at() || request.merge_base()) {
      return absl::InvalidArgumentError("installed dependencies have no history");
    }
    return checkout.ResolveDependencies(request.rev().substr(kDependenciesRevision.size()),
                                        request.worktree().settings(), request.full(), waiter);
  }
  CheckoutView clone(checkout, request.worktree().settings(), waiter);
  ASSIGN_OR_RETURN(v1::RefState state, FindRevision(clone, request));
  Resolution resolution = ResolutionWithoutSnapshot(checkout);
  resolution.state = std::move(state);
  return resolution;
}

Resolution ResolutionWithoutSnapshot(const Checkout& checkout) {
  ParsedConfig config = ReadRepositoryConfig(checkout.location().root);
  return Resolution{.repository_settings = OverlaySettings(config.settings, DefaultSettings()),
                    .warnings = std::move(config.problems)};
}

}  // namespace codelore::ingest
