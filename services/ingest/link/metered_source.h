// Keeps the facts that one update of a FileTable loads within the process's budget.
#ifndef CODELORE_SERVICES_INGEST_LINK_METERED_SOURCE_H_
#define CODELORE_SERVICES_INGEST_LINK_METERED_SOURCE_H_

#include <atomic>
#include <cstddef>
#include <memory>

#include "absl/functional/function_ref.h"
#include "services/ingest/link/file_table.h"
#include "services/ingest/link/program.h"

namespace codelore::ingest {

class MeteredSource final : public FactsSource {
 public:
  // Both must outlive this.
  MeteredSource(FactsSource& source, FileTable& files) : source_(source), files_(files) {}

  absl::StatusOr<std::shared_ptr<const FileFacts>> Load(const SourceFile& file) override;

  // Like ParallelFor. When the budget is spent it lets the running steps end, unloads the table's
  // files, calls `unloaded` so that the caller lets go of its own, and goes on.
  absl::Status ForEach(size_t count, absl::FunctionRef<absl::Status(size_t)> step,
                       absl::FunctionRef<void()> unloaded);

  // For facts that it has just loaded. If they leave no room for linking it counts them as dropped
  // and returns false, and the caller must drop them.
  bool TryToKeep(const FileFacts& facts);
  // Whether at least two thirds of all that it loaded are still there.
  bool KeptMost() const { return !has_unloaded_ && dropped_bytes_ <= loaded_bytes_ / 2; }

  void UnloadAll();
  // Ends the update. Tables at rest leave half of the budget to those at work.
  void Settle();

 private:
  FactsSource& source_;
  FileTable& files_;
  std::atomic<size_t> loaded_bytes_ = 0;
  std::atomic<size_t> dropped_bytes_ = 0;
  bool has_unloaded_ = false;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_LINK_METERED_SOURCE_H_
