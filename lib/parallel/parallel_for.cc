#include "lib/parallel/parallel_for.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

namespace codelore {

absl::Status ParallelFor(size_t count, absl::FunctionRef<absl::Status(size_t)> step) {
  static const size_t cores = std::max(1U, std::thread::hardware_concurrency());
  std::atomic<size_t> next = 0;
  std::once_flag failed;
  absl::Status failure;
  const auto work = [&] {
    for (size_t index = next++; index < count; index = next++) {
      if (absl::Status status = step(index); !status.ok()) {
        next = count;
        std::call_once(failed, [&] { failure = status; });
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (size_t i = 1; i < std::min(cores, count); ++i) helpers.emplace_back(work);
    work();
  }
  return failure;
}

}  // namespace codelore
