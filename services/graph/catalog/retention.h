// How long the past is kept. A ref's present state never expires, unless its checkout does.
#ifndef CODELORE_SERVICES_GRAPH_CATALOG_RETENTION_H_
#define CODELORE_SERVICES_GRAPH_CATALOG_RETENTION_H_

#include "absl/time/time.h"
#include "proto/stored/graph.pb.h"

namespace codelore::graph {

// What has been past, or unused, since before these times expires.
using Cutoffs = stored::Record::ExpireRefs;

// A state's age counts from when it ended or when it was recorded, whichever is later. So history
// that is backfilled today stays for the whole period.
struct Retention {
  Cutoffs CutoffsAt(absl::Time now) const {
    Cutoffs cutoffs;
    cutoffs.set_committed_before(absl::ToUnixMicros(now - committed));
    cutoffs.set_uncommitted_before(absl::ToUnixMicros(now - uncommitted));
    cutoffs.set_checkouts_unused_since(absl::ToUnixMicros(now - unused_checkout));
    return cutoffs;
  }

  absl::Duration committed = absl::Hours(24 * 90);
  absl::Duration uncommitted = absl::Hours(24 * 7);
  absl::Duration unused_checkout = absl::Hours(24 * 30);
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_CATALOG_RETENTION_H_
