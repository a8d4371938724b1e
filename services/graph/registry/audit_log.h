// The audit log in the catalog. Callers check who may do what. Thread-safe.
#ifndef CODELORE_SERVICES_GRAPH_REGISTRY_AUDIT_LOG_H_
#define CODELORE_SERVICES_GRAPH_REGISTRY_AUDIT_LOG_H_

#include <atomic>
#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "proto/v1/access.pb.h"
#include "services/graph/registry/catalog.h"

namespace codelore::graph {

class AuditLog {
 public:
  // `catalog` is not owned. Entries older than `retention` are hidden, and removed by later writes.
  AuditLog(Catalog* catalog, absl::Duration retention) : catalog_(catalog), retention_(retention) {}

  // An entry without an id is given one, and the time. It is synced to disk if it has no outcome
  // yet, since its write is about to be made.
  absl::StatusOr<v1::AuditEntry> Put(v1::AuditEntry entry, absl::Time now);

  absl::StatusOr<v1::ListAuditEntriesResponse> List(const v1::ListAuditEntriesRequest& request,
                                                    absl::Time now) const;

 private:
  absl::Status RemoveExpired(absl::Time now, std::vector<v1::RowChange>& changes);

  Catalog* catalog_;
  const absl::Duration retention_;
  // In microseconds since 1970.
  std::atomic<int64_t> next_removal_ = 0;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_REGISTRY_AUDIT_LOG_H_
