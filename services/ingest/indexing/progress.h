// What indexing tells those who wait for it, and how they stop it. Thread-safe.
#ifndef CODELORE_SERVICES_INGEST_INDEXING_PROGRESS_H_
#define CODELORE_SERVICES_INGEST_INDEXING_PROGRESS_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <utility>

#include "absl/status/status.h"

namespace codelore::ingest {

enum class Phase { kScanning, kParsing, kLinking, kStoring, kFetching, kWaiting };

class Progress {
 public:
  // The work ends with the first failure of `check_alive`, which any thread may call.
  explicit Progress(std::function<absl::Status()> check_alive)
      : check_alive_(std::move(check_alive)) {}

  absl::Status CheckAlive() const { return check_alive_(); }

  void Begin(Phase next, uint32_t files = 0) {
    files_done = 0;
    files_total = files;
    phase = next;
  }

  std::atomic<Phase> phase = Phase::kScanning;
  std::atomic<uint32_t> files_done = 0;
  std::atomic<uint32_t> files_total = 0;

  // Totals over all snapshots that were published.
  std::atomic<uint32_t> files_changed = 0;
  std::atomic<uint32_t> files_parsed = 0;
  std::atomic<uint32_t> files_linked = 0;
  std::atomic<uint32_t> milliseconds = 0;

 private:
  const std::function<absl::Status()> check_alive_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_INDEXING_PROGRESS_H_
