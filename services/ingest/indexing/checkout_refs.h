// What the store keeps for one checkout: its refs, each with a timeline, and its notes.
//
//   checkouts/ID/worktree        each state of the working tree that Codelore saw
//   checkouts/ID/branches/NAME   the commits that a branch stood at; "HEAD" while detached
//   checkouts/ID/backfill        each commit that a backfill indexed, which keeps it from expiring
//
// A server's mirror has the same under origins/mirror/, where they do not expire with disuse. Its
// "worktree" is the default branch.
#ifndef CODELORE_SERVICES_INGEST_INDEXING_CHECKOUT_REFS_H_
#define CODELORE_SERVICES_INGEST_INDEXING_CHECKOUT_REFS_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/ingest/indexing/snapshot_store.h"

namespace codelore::ingest {

// How answers name a commit: "main@1a2b3c4", or "1a2b3c4" if `name` is a part of its id.
std::string RevisionLabel(std::string_view name, std::string_view commit);

// The branch in the label of a working tree's state.
std::string BranchInLabel(std::string_view label);

// Thread-safe.
class CheckoutRefs {
 public:
  CheckoutRefs(SnapshotStore store, const std::string& root);

  static CheckoutRefs OfMirror(SnapshotStore store);

  const std::string& id() const { return id_; }

  std::string worktree() const;
  std::string branch(std::string_view name) const;
  std::string backfill() const;

  // The keys of its notes.
  std::string stat_cache_note() const;
  std::string clean_snapshot_note() const;

  // One ref's states, oldest first.
  absl::StatusOr<std::vector<v1::RefState>> Timeline(const std::string& ref) const;

  // The last snapshots of a few of the repository's working trees: this one's, then the latest.
  std::vector<std::string> LatestSnapshots() const;

  // The snapshot of each commit that any checkout of the repository has recorded, by commit.
  absl::StatusOr<absl::flat_hash_map<std::string, std::string>> IndexedCommits() const;

  // Notes where this checkout is, and forgets the repository's others whose folder is gone and that
  // last changed over `grace` ago. The grace is for a disk that is only unmounted.
  absl::Status ForgetGoneCheckouts(absl::Duration grace) const;

 private:
  CheckoutRefs(SnapshotStore store, std::string_view family, std::string root, std::string id);

  std::string Name(std::string_view checkout, std::string_view part) const;

  const SnapshotStore store_;
  // The first part of the names of its refs, and of those of its like.
  const std::string family_;
  const std::string root_;
  const std::string id_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_INDEXING_CHECKOUT_REFS_H_
