// Brings the store in step with one working tree: publishes its snapshot, and records its state and
// its branch's on their timelines.
#ifndef CODELORE_SERVICES_INGEST_INDEXING_WORKTREE_SYNC_H_
#define CODELORE_SERVICES_INGEST_INDEXING_WORKTREE_SYNC_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/ingest/indexing/checkout_refs.h"
#include "services/ingest/indexing/indexer.h"
#include "services/ingest/indexing/job_queue.h"
#include "services/ingest/sources/commit_reader.h"
#include "services/ingest/sources/working_tree.h"

namespace codelore::ingest {

enum class Effort {
  // Trust the watcher.
  kUsual,
  // Trust only stamps.
  kRescan,
  // Trust nothing.
  kFull,
};

// Not thread-safe, but const methods may run at the same time.
class WorktreeSync {
 public:
  // All three must outlive this.
  WorktreeSync(WorkingTree& tree, Indexer& indexer, const CheckoutRefs& refs)
      : tree_(tree), indexer_(indexer), refs_(refs) {}

  absl::StatusOr<Resolution> Run(const v1::Settings& caller, Effort effort, Progress& progress);

  // The last result, if Run with the same settings would give it again.
  std::optional<Resolution> StillTrue() const;

 private:
  absl::Status LoadNotes();
  absl::StatusOr<std::string> Publish(Effort effort, Progress& progress);
  v1::RefState Describe(const std::string& snapshot);
  absl::StatusOr<Manifest> HeadManifest();
  // The id that the working tree would have without its edits. Empty if that cannot be told.
  std::string CleanSnapshot();
  // The state to put on the branch's timeline, if that is behind.
  std::optional<v1::RefState> BranchMove(const v1::RefState& worktree, Progress& progress);
  absl::StatusOr<std::string> IndexHead(Progress& progress);

  WorkingTree& tree_;
  Indexer& indexer_;
  const CheckoutRefs& refs_;

  bool notes_loaded_ = false;
  // A digest of HEAD and the policy, then the id that CleanSnapshot found for them.
  std::string clean_note_;
  CommitReader head_reader_;
  // What the store has for the branch and the working tree, as of `confirmed_`.
  v1::RefState branch_;
  std::optional<Resolution> last_;
  absl::Time confirmed_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_INDEXING_WORKTREE_SYNC_H_
