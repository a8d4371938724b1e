#include "lib/parallel/parallel_for.h"

#include <vector>

#include "lib/status/testing.h"

namespace codelore {
namespace {

TEST(ParallelFor, RunsEachStepOnce) {
  std::vector<int> runs(1000);
  EXPECT_OK(ParallelFor(runs.size(), [&](size_t i) {
    ++runs[i];
    return absl::OkStatus();
  }));
  EXPECT_EQ(runs, std::vector<int>(1000, 1));
}

TEST(ParallelFor, ReturnsTheFailure) {
  const absl::Status failure = absl::DataLossError("step 7");
  EXPECT_EQ(ParallelFor(1000, [&](size_t i) { return i == 7 ? failure : absl::OkStatus(); }),
            failure);
}

}  // namespace
}  // namespace codelore
