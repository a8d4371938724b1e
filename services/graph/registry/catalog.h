// Named tables of versioned rows, with conditional writes. Thread-safe.
//
// A write is one record of the journal, and its conditions are checked when the record is applied.
// So every replica takes and refuses the same writes.
#ifndef CODELORE_SERVICES_GRAPH_REGISTRY_CATALOG_H_
#define CODELORE_SERVICES_GRAPH_REGISTRY_CATALOG_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "lib/storage/journal.h"
#include "proto/v1/catalog.pb.h"

namespace codelore::graph {

v1::RowChange PutRow(std::string_view table, std::string_view key, std::string_view value);
v1::RowChange RemoveRow(std::string_view table, std::string_view key);

// The storage::Applier of the catalog's journal. A record is a WriteRowsRequest with no context.
absl::Status ApplyCatalogRecord(std::string_view record, storage::Micros time,
                                storage::Transaction& transaction);

class Catalog {
 public:
  // Neither is owned.
  Catalog(const storage::Reader* database, storage::Journal* journal)
      : database_(database), journal_(journal) {}

  // A row that is absent has version 0.
  absl::StatusOr<v1::CatalogRow> Get(std::string_view table, std::string_view key) const;
  // Visits the rows whose keys start with `prefix` and come after `after`, until told false.
  absl::Status Scan(std::string_view table, std::string_view prefix, std::string_view after,
                    absl::FunctionRef<bool(v1::CatalogRow&)> visit) const;
  // Returns the rows' new version. ABORTED if a condition fails, INVALID_ARGUMENT past a limit.
  absl::StatusOr<int64_t> Write(std::vector<v1::RowChange> changes,
                                storage::Durability durability = storage::Durability::kSynced);

 private:
  const storage::Reader* database_;
  storage::Journal* journal_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_REGISTRY_CATALOG_H_
