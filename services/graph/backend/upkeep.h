// The store's work in the background: expiry, collection, and new bases.
#ifndef CODELORE_SERVICES_GRAPH_BACKEND_UPKEEP_H_
#define CODELORE_SERVICES_GRAPH_BACKEND_UPKEEP_H_

#include <string_view>
#include <thread>

#include "absl/status/status.h"
#include "absl/synchronization/notification.h"
#include "absl/time/time.h"
#include "services/graph/backend/moved_refs.h"
#include "services/graph/catalog/retention.h"
#include "services/graph/store/store.h"

namespace codelore::graph {

inline constexpr absl::Duration kCollectionPeriod = absl::Hours(6);

// Expires old moments, keeping their lineage, and deletes what nothing needs any more.
absl::Status ExpireAndCollect(Repository& repository, const Retention& retention);

// The same, but only once in kCollectionPeriod, counted across restarts.
absl::Status CollectIfDue(Repository& repository, const Retention& retention);

// Runs on a thread of its own for as long as it lives. Failures are logged, and tried again later.
class Upkeep {
 public:
  Upkeep(Store* store, Retention retention);
  // Collects what is due before it returns, so that short-lived processes keep disk bounded too.
  ~Upkeep();

  // Its snapshot may come to deserve being a base. Thread-safe.
  void RefMoved(std::string_view repository, std::string_view ref, std::string_view snapshot);

 private:
  void Run();
  void RebaseMovedRefs();
  void CollectAllDue();

  Store& store_;
  const Retention retention_;
  MovedRefs moved_;
  absl::Notification stopping_;
  std::jthread thread_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_BACKEND_UPKEEP_H_
