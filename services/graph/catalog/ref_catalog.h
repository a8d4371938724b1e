// Where one repository's refs point, and where they pointed at any past moment.
#ifndef CODELORE_SERVICES_GRAPH_CATALOG_REF_CATALOG_H_
#define CODELORE_SERVICES_GRAPH_CATALOG_REF_CATALOG_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "lib/storage/journal.h"
#include "proto/v1/snapshot.pb.h"
#include "services/graph/catalog/retention.h"
#include "services/graph/store/collector.h"
#include "services/graph/store/store.h"

namespace codelore::graph {

inline constexpr std::string_view kMarkPrefix = "marks/";

// A cheap handle; thread-safe. snapshot.proto has the contract of each RPC's method.
class RefCatalog {
 public:
  static constexpr size_t kMaxNameBytes = 4096;

  explicit RefCatalog(Repository* repository) : repository_(*repository) {}

  // NOT_FOUND if a snapshot is not stored.
  absl::StatusOr<v1::MoveRefResponse> Move(const v1::MoveRefRequest& request);
  // Holds the snapshot that it finds.
  absl::StatusOr<v1::ReadRefResponse> Read(const v1::ReadRefRequest& request);
  absl::StatusOr<v1::ListRefsResponse> List(const v1::ListRefsRequest& request) const;
  absl::StatusOr<v1::DropRefsResponse> Drop(const v1::DropRefsRequest& request);

  // Two commits that follow each other in the timeline of a ref under "branches/".
  struct Step {
    v1::RefState before;
    v1::RefState after;
  };
  // The steps whose first commit Expire would remove.
  absl::StatusOr<std::vector<Step>> ExpiringSteps(const Cutoffs& cutoffs) const;
  absl::Status Expire(const Cutoffs& cutoffs);

  // The snapshots that refs name, for the collector.
  absl::StatusOr<Roots> NamedSnapshots() const;

 private:
  // Whether the move says only what the timeline says already.
  absl::StatusOr<bool> IsKnown(const stored::Record::Move& move, storage::Micros now) const;
  absl::Status NoteUse(std::string_view ref, storage::Micros now);

  Repository& repository_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_CATALOG_REF_CATALOG_H_
