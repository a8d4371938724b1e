// Brings a database's data into a log, from which every replica then has it.
#ifndef CODELORE_LIB_CLUSTER_RESTORE_H_
#define CODELORE_LIB_CLUSTER_RESTORE_H_

#include <filesystem>

#include "absl/status/status.h"
#include "lib/cluster/log.h"
#include "lib/s3/bucket.h"

namespace codelore::cluster {

// FAILED_PRECONDITION if anything has been appended to the log.
absl::Status CheckEmpty(const Log& log);

// Appends all but the caches of the database in `folder`, which it does not change. Each key goes
// to its repository's partition, and system time goes on from the database's.
absl::Status RestoreDatabase(const Log& log, const std::filesystem::path& folder);

// The same for the newest sound checkpoint of each partition that an earlier log of this name had,
// however many those were. `scratch` is a folder that it makes and removes. Gives their number.
absl::StatusOr<int> RestoreCheckpoints(const Log& log, const s3::Bucket& bucket,
                                       const std::filesystem::path& scratch);

}  // namespace codelore::cluster

#endif  // CODELORE_LIB_CLUSTER_RESTORE_H_
