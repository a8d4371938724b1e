// The RPCs of ingest.proto as a server answers them, without their gRPC server.
#ifndef CODELORE_SERVICES_INGEST_HOSTING_HOSTED_INGESTOR_H_
#define CODELORE_SERVICES_INGEST_HOSTING_HOSTED_INGESTOR_H_

#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "proto/v1/ingest.pb.h"
#include "services/ingest/hosting/directory.h"
#include "services/ingest/hosting/mirror_view.h"

namespace codelore::ingest {

// Thread-safe. A question about an indexed branch costs at most one call to the graph service.
// It needs no mirror, and gets the branch's last indexed commit while a later one is being indexed.
class HostedIngestor {
 public:
  using Announce = std::function<void(const std::string& id)>;

  // The references must outlive this.
  HostedIngestor(HostedRepositories& repositories, Directory& directory, Tables tables,
                 Announce announce, int niceness);

  absl::StatusOr<v1::ResolveResponse> Resolve(const v1::ResolveRequest& request,
                                              const StillWanted& alive);
  absl::Status Backfill(const v1::BackfillRequest& request,
                        absl::FunctionRef<absl::Status(const v1::BackfillResponse&)> report,
                        const StillWanted& alive);
  absl::StatusOr<v1::ListHistoryResponse> ListHistory(const v1::ListHistoryRequest& request,
                                                      const StillWanted& alive);

  // For a caller whose rights have been checked.
  absl::StatusOr<std::unique_ptr<GitRepository>> OpenMirror(const std::string& id);

  // Ends all waits.
  void Stop() { stopped_ = true; }

 private:
  absl::StatusOr<RecordPointer> Admit(const v1::RequestContext& context,
                                      const v1::Worktree& worktree, v1::Access needed);
  StillWanted UntilStopped(const StillWanted& alive) const;
  absl::StatusOr<MirrorView> ViewOf(const RecordPointer& record, Waiter& waiter);
  absl::StatusOr<v1::RefState> FindState(const RecordPointer& record,
                                         const v1::ResolveRequest& request, Waiter& waiter);
  absl::Status SyncNow(const RepositoryRecord& record, bool full, Waiter& waiter);

  HostedRepositories& repositories_;
  Directory& directory_;
  const Tables tables_;
  const Announce announce_;
  const int niceness_;
  std::atomic<bool> stopped_ = false;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_HOSTING_HOSTED_INGESTOR_H_
