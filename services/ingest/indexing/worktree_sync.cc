#include "services/ingest/indexing/worktree_sync.h"

#include <sys/stat.h>

#include <ctime>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/status/macros.h"
#include "services/ingest/indexing/commit_indexer.h"

namespace codelore::ingest {
namespace {

// Reading the refs this often tells the store that the checkout is in use.
constexpr absl::Duration kConfirmInterval = absl::Minutes(5);

// A new commit under more edits than this, as in a sparse checkout, is indexed only on demand.
constexpr size_t kMostEditsToUndo = 500;

bool IsSameState(const v1::RefState& left, const v1::RefState& right) {
  return left.snapshot() == right.snapshot() && left.commit() == right.commit() &&
         left.revision() == right.revision();
}

// When git last wrote a branch's file, in microseconds and erring late: files get their times from
// a clock that lags by up to one tick. 0 if the branch has no file of its own.
int64_t LastMoveOf(const GitRepository& git, const std::string& branch) {
  const std::string path = branch == "HEAD"
                               ? git.git_folder() + branch
                               : absl::StrCat(git.common_folder(), "refs/heads/", branch);
  struct stat status;
  timespec tick;
  if (stat(path.c_str(), &status) != 0 || clock_getres(CLOCK_REALTIME_COARSE, &tick) != 0) return 0;
  return absl::ToUnixMicros(absl::TimeFromTimespec(status.st_mtim) +
                            absl::DurationFromTimespec(tick));
}

}  // namespace

std::optional<Resolution> WorktreeSync::StillTrue() const {
  if (absl::Now() > confirmed_ + kConfirmInterval || !tree_.IsFresh()) return std::nullopt;
  return last_;
}

absl::StatusOr<Resolution> WorktreeSync::Run(const v1::Settings& caller, Effort effort,
                                             Progress& progress) {
  std::optional<Resolution> last = std::exchange(last_, std::nullopt);
  if (!notes_loaded_) RETURN_IF_ERROR(LoadNotes());
  if (!last || absl::Now() > confirmed_ + kConfirmInterval) {
    last = {.state = indexer_.store().ReadRef(refs_.worktree()).value_or(v1::RefState())};
    branch_.Clear();
    confirmed_ = absl::Now();
  }
  WorkingFiles& files = tree_.files();
  if (effort == Effort::kFull) files.DistrustStamps();
  RETURN_IF_ERROR(
      tree_.Refresh(caller, effort != Effort::kUsual, [&] { return progress.CheckAlive(); }));
  if (files.StatCacheIsWorthSaving()) {
    RETURN_IF_ERROR(indexer_.store().WriteNote(refs_.stat_cache_note(), files.SaveStatCache()));
  }
  // A snapshot that a ref names is stored.
  std::string snapshot = files.manifest().SnapshotId();
  if (snapshot != last->state.snapshot() || effort == Effort::kFull) {
    ASSIGN_OR_RETURN(snapshot, Publish(effort, progress));
  }
  v1::RefState state = Describe(snapshot);
  std::vector<v1::RefState> moves;
  if (!IsSameState(state, last->state)) moves.push_back(state);
  const std::optional<v1::RefState> branch = BranchMove(state, progress);
  if (branch) moves.push_back(*branch);
  RETURN_IF_ERROR(indexer_.store().MoveRefs(moves));
  // It is read again when next needed, with the time that the store gave it.
  if (branch) branch_.Clear();
  last_ = {std::move(state), tree_.repository_settings(), tree_.watching(), tree_.Warnings()};
  return *last_;
}

absl::Status WorktreeSync::LoadNotes() {
  ASSIGN_OR_RETURN(const std::string stamps, indexer_.store().ReadNote(refs_.stat_cache_note()));
  tree_.files().LoadStatCache(stamps);
  ASSIGN_OR_RETURN(clean_note_, indexer_.store().ReadNote(refs_.clean_snapshot_note()));
  notes_loaded_ = true;
  return absl::OkStatus();
}

absl::StatusOr<std::string> WorktreeSync::Publish(Effort effort, Progress& progress) {
  return indexer_.Index(
      {.files = tree_.files().manifest(),
       .read = tree_.Reader(),
       .line = refs_.id(),
       .starting_points = [this] { return refs_.LatestSnapshots(); },
       .cache = effort == Effort::kFull ? FactsCache::kReplace : FactsCache::kUse},
      progress);
}

v1::RefState WorktreeSync::Describe(const std::string& snapshot) {
  const GitHead& head = tree_.head();
  v1::RefState state;
  state.set_ref(refs_.worktree());
  state.set_snapshot(snapshot);
  state.set_commit(head.commit);
  state.set_uncommitted(head.commit.empty() || snapshot != CleanSnapshot());
  const bool has_edits = state.uncommitted() && !head.commit.empty();
  state.set_revision(tree_.git() == nullptr ? RevisionLabel("files", snapshot)
                                            : absl::StrCat(RevisionLabel(head.branch, head.commit),
                                                           has_edits ? "+edits" : ""));
  return state;
}

absl::StatusOr<Manifest> WorktreeSync::HeadManifest() {
  return head_reader_.Read(*tree_.git(), tree_.head().commit, tree_.policy(),
                           tree_.files().manifest());
}

std::string WorktreeSync::CleanSnapshot() {
  // The empty manifest's id stands for the indexer's version.
  const std::string key =
      HexOf(DigestOf({tree_.head().commit, tree_.policy().key(), Manifest().SnapshotId()}), 32);
  if (!clean_note_.starts_with(key)) {
    const absl::StatusOr<Manifest> clean = HeadManifest();
    clean_note_ = absl::StrCat(key, clean.ok() ? clean->SnapshotId() : "");
    // The note only saves time.
    if (clean.ok())
      indexer_.store().WriteNote(refs_.clean_snapshot_note(), clean_note_).IgnoreError();
  }
  return clean_note_.substr(key.size());
}

std::optional<v1::RefState> WorktreeSync::BranchMove(const v1::RefState& worktree,
                                                     Progress& progress) {
  if (worktree.commit().empty()) return std::nullopt;
  v1::RefState move = worktree;
  move.set_ref(refs_.branch(tree_.head().branch));
  if (branch_.ref() != move.ref()) {
    branch_ = indexer_.store().ReadRef(move.ref()).value_or(v1::RefState());
  }
  if (!branch_.commit().empty() && move.commit() != branch_.commit()) {
    // The move counts from when it happened, which may be long before it is noticed.
    const int64_t moved = LastMoveOf(*tree_.git(), tree_.head().branch);
    if (moved > branch_.valid_from() && moved < absl::ToUnixMicros(absl::Now()))
      move.set_valid_from(moved);
  }
  if (!move.uncommitted()) return IsSameState(move, branch_) ? std::nullopt : std::optional(move);
  if (move.commit() == branch_.commit()) return std::nullopt;
  // Indexed now, the commit stays answerable after git has pruned it.
  if (const absl::StatusOr<std::string> snapshot = IndexHead(progress); snapshot.ok()) {
    move.set_snapshot(*snapshot);
    move.set_revision(RevisionLabel(tree_.head().branch, move.commit()));
    move.set_uncommitted(false);
  }
  return move;
}

absl::StatusOr<std::string> WorktreeSync::IndexHead(Progress& progress) {
  ASSIGN_OR_RETURN(const Manifest clean, HeadManifest());
  const Manifest& edited = tree_.files().manifest();
  const FileEntry* committed_config = clean.Find(kRepositoryConfigName);
  const FileEntry* config = edited.Find(kRepositoryConfigName);
  if ((committed_config != nullptr && (!config || !config->HasInputOf(*committed_config))) ||
      edited.DistanceTo(clean) > kMostEditsToUndo) {
    return absl::FailedPreconditionError("the working tree is too unlike its commit");
  }
  return indexer_.Index({.files = clean,
                         .read = BlobReader(*tree_.git()),
                         .starting_points = [this] { return refs_.LatestSnapshots(); }},
                        progress);
}

}  // namespace codelore::ingest
