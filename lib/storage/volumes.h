// Where a service keeps its data: in one database with the embedded journal, or, in a cluster, in
// one database for each partition of a shared log. The service cannot tell which.
#ifndef CODELORE_LIB_STORAGE_VOLUMES_H_
#define CODELORE_LIB_STORAGE_VOLUMES_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "lib/storage/database.h"
#include "lib/storage/journal.h"

namespace google::protobuf {
class Message;
}  // namespace google::protobuf

namespace codelore::storage {

// What a journal must know of one service's data.
struct Schema {
  int format_version = 1;
  Applier apply;
  // The default instance of the records' type. A replica in a cluster stops at a record with a
  // field that this lacks, since it would apply it differently from a newer replica.
  const google::protobuf::Message* record = nullptr;
  // The repository that a key belongs to, or none for a cache that is written without the journal.
  // Unset if the data is never divided by repository and has no such cache.
  std::function<std::optional<std::string>(std::string_view key)> repository_of;
  // Unset if the data is irreplaceable. A cluster uses none, since it has its log.
  Mender mend;
};

// A database and its journal. It owns neither.
struct Volume {
  Database* database = nullptr;
  Journal* journal = nullptr;
  // Whether this replica does the upkeep that goes through the journal. It saves double work, and
  // nothing may depend on it for safety.
  bool leads = true;
  // Tells this process from others that append to the journal. 0 if there can be none.
  uint64_t writer = 0;
};

// Thread-safe.
class Volumes {
 public:
  virtual ~Volumes() = default;

  // UNAVAILABLE if another shard has the repository.
  virtual absl::StatusOr<Volume> Of(std::string_view repository) = 0;
  // At least one.
  virtual std::vector<Volume> All() = 0;
  // Replaces the hook of every volume. Once it returns, the earlier one no longer runs.
  virtual void Watch(const CommitHook& hook) = 0;
};

struct EmbeddedOptions {
  EmbeddedJournal::Clock clock = absl::Now;
  // As in DatabaseOptions.
  rocksdb::Env* env = nullptr;
};

// One volume for all repositories. Fails like Database::Open.
absl::StatusOr<std::shared_ptr<Volumes>> OpenEmbedded(const std::filesystem::path& folder,
                                                      const Schema& schema,
                                                      const EmbeddedOptions& options = {});

}  // namespace codelore::storage

#endif  // CODELORE_LIB_STORAGE_VOLUMES_H_
