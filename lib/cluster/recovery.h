// Finds the database that a replica of a partition starts from.
#ifndef CODELORE_LIB_CLUSTER_RECOVERY_H_
#define CODELORE_LIB_CLUSTER_RECOVERY_H_

#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"
#include "lib/cluster/checkpoints.h"
#include "lib/cluster/log.h"
#include "lib/storage/database.h"

namespace codelore::cluster {

// The one in `folder`, if it is sound and the log still has all that follows it. Otherwise the
// newest such checkpoint takes its place, or, if the log is whole, an empty database.
//
// FAILED_PRECONDITION if the folder is of another log or is ahead of this one; it then stays as it
// is, since it may be the only copy. DATA_LOSS if nothing reaches the start of the log. After
// UNAVAILABLE, try again.
absl::StatusOr<std::unique_ptr<storage::Database>> Recover(const Log& log, int partition,
                                                           const Checkpoints& checkpoints,
                                                           const std::filesystem::path& folder);

// Whether Recover made `folder` for this log.
bool BelongsTo(const Log& log, const std::filesystem::path& folder);

}  // namespace codelore::cluster

#endif  // CODELORE_LIB_CLUSTER_RECOVERY_H_
