// The graph service's data: its volumes, and the store over them.
#ifndef CODELORE_SERVICES_GRAPH_BACKEND_GRAPH_DATA_H_
#define CODELORE_SERVICES_GRAPH_BACKEND_GRAPH_DATA_H_

#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"
#include "absl/time/clock.h"
#include "lib/storage/database.h"
#include "lib/storage/journal.h"
#include "lib/storage/volumes.h"
#include "services/graph/store/store.h"

namespace codelore::graph {

// Raise it with any change to keys or stored messages that an older build would misread.
inline constexpr int kFormatVersion = 1;

storage::Schema GraphSchema();

struct GraphDataOptions {
  MemoryBudget memory;
  storage::EmbeddedJournal::Clock clock = absl::Now;
  // As in storage::DatabaseOptions.
  rocksdb::Env* env = nullptr;
  // Of GraphSchema(). If set, they take the place of a database in the folder.
  std::shared_ptr<storage::Volumes> volumes;
};

class GraphData {
 public:
  // Fails like storage::Database::Open.
  static absl::StatusOr<std::unique_ptr<GraphData>> Open(const std::filesystem::path& folder,
                                                         const GraphDataOptions& options = {});

  Store& store() { return store_; }
  // As in storage::Database.
  uint64_t rebuilds() const { return volumes_->All().front().database->rebuilds(); }

 private:
  GraphData(std::shared_ptr<storage::Volumes> volumes, const GraphDataOptions& options);

  const std::shared_ptr<storage::Volumes> volumes_;
  Store store_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_BACKEND_GRAPH_DATA_H_
