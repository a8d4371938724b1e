#include "services/ingest/link/metered_source.h"

#include <utility>

#include "lib/parallel/parallel_for.h"
#include "lib/status/macros.h"
#include "services/ingest/link/facts_budget.h"

namespace codelore::ingest {
namespace {

// Unloading takes time for each file, so it must free at least this part of the budget.
constexpr size_t kPartsWorthUnloading = 16;
// This part of the budget is left for what the first files to be linked look up.
constexpr size_t kPartsForLinking = 8;

bool IsWorthUnloading(size_t bytes) { return bytes > FactsBudget() / kPartsWorthUnloading; }

}  // namespace

absl::StatusOr<std::shared_ptr<const FileFacts>> MeteredSource::Load(const SourceFile& file) {
  ASSIGN_OR_RETURN(std::shared_ptr<const FileFacts> facts, source_.Load(file));
  loaded_bytes_ += MemoryOf(*facts);
  return CountFacts(std::move(facts));
}

absl::Status MeteredSource::ForEach(size_t count, absl::FunctionRef<absl::Status(size_t)> step,
                                    absl::FunctionRef<void()> unloaded) {
  std::atomic<size_t> next = 0;
  while (true) {
    RETURN_IF_ERROR(ParallelFor(count - next, [&](size_t) {
      const bool is_spent = CountedFactsBytes() > FactsBudget() &&
                            IsWorthUnloading(files_.loaded_bytes() + loaded_bytes_);
      return is_spent ? absl::OkStatus() : step(next++);
    }));
    if (next == count) return absl::OkStatus();
    UnloadAll();
    unloaded();
  }
}

bool MeteredSource::TryToKeep(const FileFacts& facts) {
  if (CountedFactsBytes() <= FactsBudget() - FactsBudget() / kPartsForLinking) return true;
  const size_t bytes = MemoryOf(facts);
  loaded_bytes_ -= bytes;
  dropped_bytes_ += bytes;
  return false;
}

void MeteredSource::UnloadAll() {
  files_.UnloadAll();
  has_unloaded_ = true;
  loaded_bytes_ = 0;
}

void MeteredSource::Settle() {
  files_.AddLoadedBytes(loaded_bytes_.exchange(0));
  if (CountedFactsBytes() > FactsBudget() / 2 && IsWorthUnloading(files_.loaded_bytes())) {
    UnloadAll();
  }
}

}  // namespace codelore::ingest
