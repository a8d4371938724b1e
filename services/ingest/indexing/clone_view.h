// What revisions and history need of a clone, be it a checkout or a server's mirror.
#ifndef CODELORE_SERVICES_INGEST_INDEXING_CLONE_VIEW_H_
#define CODELORE_SERVICES_INGEST_INDEXING_CLONE_VIEW_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "proto/v1/common.pb.h"
#include "services/ingest/indexing/checkout_refs.h"
#include "services/ingest/indexing/indexer.h"
#include "services/ingest/sources/git_repository.h"

namespace codelore::ingest {

// It serves one caller, and waits with that caller's patience. Not thread-safe.
class CloneView {
 public:
  virtual ~CloneView() = default;

  virtual Indexer& indexer() = 0;
  virtual const CheckoutRefs& refs() = 0;
  // FAILED_PRECONDITION outside git.
  virtual absl::StatusOr<std::unique_ptr<GitRepository>> OpenGit() = 0;

  // The working tree, or a mirror's default branch. It is on the timeline of refs().worktree().
  virtual absl::StatusOr<v1::RefState> Present() = 0;
  // The git revision that the caller's own work is based on.
  virtual absl::StatusOr<std::string> Head() = 0;
  // Where many share a clone, none of them may give a git revision another meaning for the others.
  virtual bool MarksHideRevisions() const = 0;

  // What goes over each commit's own .codelore.toml.
  virtual v1::Settings SettingsOverCommits(const GitRepository& git) = 0;
  // Indexes the commit if need be.
  virtual absl::StatusOr<std::string> SnapshotOf(const GitRepository& git,
                                                 const std::string& commit) = 0;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_INDEXING_CLONE_VIEW_H_
