// Spreads a loop over the machine's cores.
#ifndef CODELORE_LIB_PARALLEL_PARALLEL_FOR_H_
#define CODELORE_LIB_PARALLEL_PARALLEL_FOR_H_

#include <cstddef>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace codelore {

// Calls `step` once for each index below `count`, from several threads at once, and returns when
// all calls have. After a failure no new step starts, and the first failure is returned. A loop of
// one step runs on the calling thread.
absl::Status ParallelFor(size_t count, absl::FunctionRef<absl::Status(size_t)> step);

}  // namespace codelore

#endif  // CODELORE_LIB_PARALLEL_PARALLEL_FOR_H_
