// Vectors on disk, by repository, model and passage. It is a cache with a database of its own: it
// goes through no journal, and deleting its folder costs only time.
#ifndef CODELORE_SERVICES_GRAPH_VECTORS_VECTOR_STORE_H_
#define CODELORE_SERVICES_GRAPH_VECTORS_VECTOR_STORE_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "lib/embedding/vector.h"

namespace codelore::storage {
class Database;
}  // namespace codelore::storage

namespace codelore::graph {

// A vector that nothing has read for this long may be deleted.
inline constexpr int kVectorDays = 30;

// Thread-safe.
class VectorStore {
 public:
  using Clock = std::function<absl::Time()>;

  // Where vectors can be compared and shared.
  struct Space {
    std::string_view repository;
    std::string_view model;
  };

  // Fails like storage::Database::Open.
  static absl::StatusOr<std::unique_ptr<VectorStore>> Open(const std::filesystem::path& folder,
                                                           Clock clock);
  ~VectorStore();

  // One for each key, empty where none is stored.
  absl::StatusOr<std::vector<embedding::Vector>> Read(Space space, std::span<const uint64_t> keys);
  absl::Status Write(Space space, std::span<const uint64_t> keys,
                     std::span<const embedding::Vector> vectors);

  // Deletes the vectors of old code and old models. It looks at most once a day.
  absl::Status ExpireIfDue();

  // Deletes all of one repository.
  absl::Status Forget(std::string_view repository);

  uint64_t DiskBytes() const;

 private:
  VectorStore(std::unique_ptr<storage::Database> database, Clock clock);

  int32_t Today() const;

  const std::unique_ptr<storage::Database> database_;
  const Clock clock_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_VECTORS_VECTOR_STORE_H_
