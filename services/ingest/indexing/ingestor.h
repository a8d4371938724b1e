// The ingest service without its gRPC server. ingest.proto gives the contracts.
#ifndef CODELORE_SERVICES_INGEST_INDEXING_INGESTOR_H_
#define CODELORE_SERVICES_INGEST_INDEXING_INGESTOR_H_

#include <atomic>
#include <functional>
#include <list>
#include <memory>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "proto/v1/ingest.pb.h"
#include "services/ingest/indexing/checkout.h"

namespace codelore::ingest {

// Thread-safe. It keeps the checkouts that were last used open; closing one loses only caches.
class Ingestor {
 public:
  // Fails once nobody waits for the call.
  using CallAlive = std::function<absl::Status()>;

  // When `rebuilds` gives another number, the store may have lost anything.
  Ingestor(
      SnapshotStore store, CheckoutOptions options,
      std::function<uint64_t()> rebuilds = [] { return 0; });

  absl::StatusOr<v1::ResolveResponse> Resolve(const v1::ResolveRequest& request,
                                              const CallAlive& alive = absl::OkStatus);
  absl::Status Backfill(const v1::BackfillRequest& request,
                        absl::FunctionRef<absl::Status(const v1::BackfillResponse&)> report,
                        const CallAlive& alive = absl::OkStatus);
  absl::StatusOr<v1::ListHistoryResponse> ListHistory(const v1::ListHistoryRequest& request,
                                                      const CallAlive& alive = absl::OkStatus);

  bool Busy() const;

  // Cancels all indexing. Later calls fail.
  void Stop();

 private:
  // Checks the caller's rights, and finds or opens the checkout.
  absl::StatusOr<std::shared_ptr<Checkout>> Admit(const v1::RequestContext& context,
                                                  const v1::Worktree& worktree, v1::Access needed);
  absl::StatusOr<std::shared_ptr<Checkout>> CheckoutAt(const Location& location);
  absl::StatusOr<std::shared_ptr<Checkout>> Open(const Location& location)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::StatusOr<RepositoryName> Recognize(RepositoryName repository) const;
  absl::Status CheckRunning() const;

  const SnapshotStore store_;
  const CheckoutOptions options_;
  const std::function<uint64_t()> rebuilds_;
  Locator locator_;
  std::atomic<bool> stopped_ = false;

  mutable absl::Mutex mutex_;
  uint64_t known_rebuilds_ ABSL_GUARDED_BY(mutex_) = 0;
  // By repository. An indexer lives as long as one of its checkouts is open.
  absl::flat_hash_map<std::string, std::weak_ptr<Indexer>> indexers_ ABSL_GUARDED_BY(mutex_);
  // Most recently used first.
  std::list<std::shared_ptr<Checkout>> checkouts_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_INDEXING_INGESTOR_H_
