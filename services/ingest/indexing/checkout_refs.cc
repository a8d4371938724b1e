#include "services/ingest/indexing/checkout_refs.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/encoding/file_name.h"
#include "lib/status/macros.h"
#include "services/ingest/sources/digest.h"
#include "services/ingest/sources/disk.h"

namespace codelore::ingest {
namespace {

constexpr size_t kMostStartingPoints = 3;

constexpr std::string_view kRootNote = "root";
constexpr std::string_view kStatCacheNote = "stamps";
constexpr std::string_view kCleanSnapshotNote = "clean";

std::string_view CheckoutOf(std::string_view ref) {
  ref.remove_prefix(ref.find('/') + 1);
  return ref.substr(0, ref.find('/'));
}

bool IsWorktree(const v1::RefState& state) {
  return state.ref().ends_with("/worktree") && std::ranges::count(state.ref(), '/') == 2;
}

}  // namespace

std::string RevisionLabel(std::string_view name, std::string_view commit) {
  if (name.size() >= 7 && commit.starts_with(name)) return std::string(commit.substr(0, 7));
  return absl::StrCat(EscapeFileName(name), "@",
                      commit.empty() ? "no-commit" : commit.substr(0, 7));
}

std::string BranchInLabel(std::string_view label) {
  return UnescapeFileName(label.substr(0, label.rfind('@')));
}

CheckoutRefs::CheckoutRefs(SnapshotStore store, const std::string& root)
    : CheckoutRefs(std::move(store), "checkouts/", root, HexOf(DigestOf({root}), 16)) {}

CheckoutRefs CheckoutRefs::OfMirror(SnapshotStore store) {
  return CheckoutRefs(std::move(store), "origins/", "", "mirror");
}

CheckoutRefs::CheckoutRefs(SnapshotStore store, std::string_view family, std::string root,
                           std::string id)
    : store_(std::move(store)), family_(family), root_(std::move(root)), id_(std::move(id)) {}

std::string CheckoutRefs::Name(std::string_view checkout, std::string_view part) const {
  return absl::StrCat(family_, checkout, "/", part);
}

std::string CheckoutRefs::worktree() const { return Name(id_, "worktree"); }

std::string CheckoutRefs::branch(std::string_view name) const {
  return Name(id_, "branches/" + EscapeFileName(name));
}

std::string CheckoutRefs::backfill() const { return Name(id_, "backfill"); }

std::string CheckoutRefs::stat_cache_note() const { return Name(id_, kStatCacheNote); }

std::string CheckoutRefs::clean_snapshot_note() const { return Name(id_, kCleanSnapshotNote); }

absl::StatusOr<std::vector<v1::RefState>> CheckoutRefs::Timeline(const std::string& ref) const {
  ASSIGN_OR_RETURN(std::vector<v1::RefState> states, store_.ListRefs(ref, /*with_history=*/true));
  std::erase_if(states, [&](const v1::RefState& state) { return state.ref() != ref; });
  return states;
}

std::vector<std::string> CheckoutRefs::LatestSnapshots() const {
  auto states = store_.ListRefs(family_, false).value_or(std::vector<v1::RefState>());
  std::ranges::sort(states, std::greater(), [&](const v1::RefState& state) {
    return std::pair(CheckoutOf(state.ref()) == id_, state.valid_from());
  });
  std::vector<std::string> snapshots;
  for (const v1::RefState& state : states) {
    if (snapshots.size() == kMostStartingPoints) break;
    if (IsWorktree(state)) snapshots.push_back(state.snapshot());
  }
  return snapshots;
}

absl::StatusOr<absl::flat_hash_map<std::string, std::string>> CheckoutRefs::IndexedCommits() const {
  ASSIGN_OR_RETURN(auto states, store_.ListRefs(family_, /*with_history=*/true));
  // Of one commit's snapshots under different settings, this checkout's latest is the best.
  std::ranges::sort(states, {}, [&](const v1::RefState& state) {
    return std::pair(CheckoutOf(state.ref()) == id_, state.valid_from());
  });
  absl::flat_hash_map<std::string, std::string> snapshots;
  for (const v1::RefState& state : states) {
    if (state.uncommitted() || state.commit().empty() || state.snapshot().empty()) continue;
    snapshots[state.commit()] = state.snapshot();
  }
  return snapshots;
}

absl::Status CheckoutRefs::ForgetGoneCheckouts(absl::Duration grace) const {
  RETURN_IF_ERROR(store_.WriteNote(Name(id_, kRootNote), root_));
  ASSIGN_OR_RETURN(const auto states, store_.ListRefs(family_, false));
  const int64_t cutoff = absl::ToUnixMicros(absl::Now() - grace);
  for (const v1::RefState& worktree : states) {
    if (!IsWorktree(worktree) || worktree.valid_from() > cutoff) continue;
    const std::string_view checkout = CheckoutOf(worktree.ref());
    ASSIGN_OR_RETURN(const std::string root, store_.ReadNote(Name(checkout, kRootNote)));
    if (root.empty() || Exists(root)) continue;
    std::vector<std::string> refs;
    for (const v1::RefState& state : states) {
      if (CheckoutOf(state.ref()) == checkout) refs.push_back(state.ref());
    }
    RETURN_IF_ERROR(store_.DropRefs(refs));
    for (const std::string_view note : {kStatCacheNote, kCleanSnapshotNote, kRootNote}) {
      RETURN_IF_ERROR(store_.WriteNote(Name(checkout, note), ""));
    }
  }
  return absl::OkStatus();
}

}  // namespace codelore::ingest
