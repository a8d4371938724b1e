// One caller's view of a repository on a server.
#ifndef CODELORE_SERVICES_INGEST_HOSTING_MIRROR_VIEW_H_
#define CODELORE_SERVICES_INGEST_HOSTING_MIRROR_VIEW_H_

#include <memory>
#include <string>

#include "proto/v1/ingest.pb.h"
#include "proto/v1/repositories.pb.h"
#include "services/ingest/hosting/hosted_repository.h"
#include "services/ingest/indexing/clone_view.h"

namespace codelore::ingest {

// What a caller is told who waits for a repository's job.
v1::IndexProgress ProgressOf(const v1::Repository& repository);

// The default branch as last indexed. Before its first index this waits for that. It is apart from
// MirrorView because it needs nothing to be open.
absl::StatusOr<v1::RefState> ResolveDefaultBranch(HostedRepositories& repositories,
                                                  const Tables& tables,
                                                  const RepositoryRecord& record, Waiter& waiter);

class MirrorView final : public CloneView {
 public:
  // The references must outlive this. `open` is that of `record`.
  MirrorView(HostedRepositories& repositories, const Tables& tables, RecordPointer record,
             std::shared_ptr<HostedRepository> open, Waiter& waiter);

  // For a checked request. What the mirror lacks is first looked for at the origin.
  absl::StatusOr<v1::RefState> Find(v1::ResolveRequest request);

  Indexer& indexer() override { return open_->indexer(); }
  const CheckoutRefs& refs() override { return open_->refs(); }
  absl::StatusOr<std::unique_ptr<GitRepository>> OpenGit() override;
  absl::StatusOr<v1::RefState> Present() override;
  absl::StatusOr<std::string> Head() override;
  bool MarksHideRevisions() const override { return false; }
  v1::Settings SettingsOverCommits(const GitRepository& /*git*/) override { return {}; }
  absl::StatusOr<std::string> SnapshotOf(const GitRepository& git,
                                         const std::string& commit) override;

 private:
  // NOT_FOUND if it takes git to tell.
  absl::StatusOr<v1::RefState> FindWithoutGit(const std::string& rev);
  bool MirrorLacks(const std::string& rev);

  HostedRepositories& repositories_;
  const Tables& tables_;
  const RecordPointer record_;
  const std::shared_ptr<HostedRepository> open_;
  Waiter& waiter_;
  std::string head_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_HOSTING_MIRROR_VIEW_H_
