// Shares the user's memory budget out among the caches of this process.
#ifndef CODELORE_CLI_HOST_MEMORY_BUDGET_H_
#define CODELORE_CLI_HOST_MEMORY_BUDGET_H_

#include <cstddef>

#include "absl/status/statusor.h"

namespace codelore::cli {

// Reads CODELORE_MEMORY_BUDGET, else [memory] of the user's config, and sets the allowances that
// the whole process has. Gives the share for loaded snapshots. INVALID_ARGUMENT names a wrong
// setting.
absl::StatusOr<size_t> ApplyMemoryBudget();

}  // namespace codelore::cli

#endif  // CODELORE_CLI_HOST_MEMORY_BUDGET_H_
