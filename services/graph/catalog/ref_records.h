// How refs are stored, and how the journal's records change them.
#ifndef CODELORE_SERVICES_GRAPH_CATALOG_REF_RECORDS_H_
#define CODELORE_SERVICES_GRAPH_CATALOG_REF_RECORDS_H_

#include <string_view>

#include "absl/status/status.h"
#include "lib/storage/bitemporal_table.h"
#include "proto/stored/graph.pb.h"
#include "services/graph/catalog/retention.h"

namespace codelore::graph {

// From a ref's name to its stored.RefTarget.
storage::BitemporalTable RefTable(std::string_view repository);

// The ID of "checkouts/ID/...", and empty for any other ref.
std::string_view CheckoutOf(std::string_view ref);
// Holds the stored.Moment at which the checkout was last used.
storage::Key CheckoutKey(std::string_view repository, std::string_view checkout);

storage::Interval IntervalOf(const stored::Record::Move& move, storage::Micros now);
bool HasExpired(const storage::Version& version, const Cutoffs& cutoffs);

absl::Status ApplyMove(std::string_view repository, const stored::Record::Move& move,
                       storage::Micros time, storage::Transaction& transaction);
absl::Status ApplyMoveRefs(const stored::Record& record, storage::Micros time,
                           storage::Transaction& transaction);
absl::Status ApplyDropRefs(const stored::Record& record, storage::Transaction& transaction);
absl::Status ApplyExpireRefs(const stored::Record& record, storage::Transaction& transaction);
absl::Status ApplyUseCheckout(const stored::Record& record, storage::Micros time,
                              storage::Transaction& transaction);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_CATALOG_REF_RECORDS_H_
