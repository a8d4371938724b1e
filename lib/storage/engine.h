// The RocksDB instance behind a Database, and what becomes of it when damage shows.
//
// A rebuild runs on the thread that met the damage. It waits for the calls that are using the old
// instance, and new calls wait for it. All of those then give UNAVAILABLE, since what their callers
// read before may be gone.
#ifndef CODELORE_LIB_STORAGE_ENGINE_H_
#define CODELORE_LIB_STORAGE_ENGINE_H_

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "lib/storage/checked_open.h"
#include "lib/storage/database.h"

namespace codelore::storage {

// Thread-safe.
class Engine {
 public:
  enum class Use {
    kRead,
    // Refused once irreplaceable data has been found damaged.
    kChange,
    // Never waits for a rebuild, nor starts one.
    kGlance,
  };
  using Work = absl::FunctionRef<rocksdb::Status(rocksdb::DB&)>;

  // As Database::Open.
  static absl::StatusOr<std::unique_ptr<Engine>> Open(const std::filesystem::path& folder,
                                                      const DatabaseOptions& options);
  ~Engine();

  // `work` may call Run again.
  absl::Status Run(Use use, Work work) ABSL_LOCKS_EXCLUDED(mutex_);
  // Only for such work.
  SyncMark& mark() { return *opened_.mark; }

  // As in Database.
  absl::Status NoteDamage(const absl::Status& damage) ABSL_LOCKS_EXCLUDED(mutex_);
  uint64_t rebuilds() const { return rebuilds_; }
  void WatchRebuilds(std::function<void()> forget) ABSL_LOCKS_EXCLUDED(mutex_);

  const std::filesystem::path& folder() const { return folder_; }
  const DatabaseOptions& options() const { return options_; }

 private:
  Engine(std::filesystem::path folder, DatabaseOptions options);

  absl::Status Explain(const absl::Status& damage, std::string_view consequence = "") const;
  absl::Status Freeze(const absl::Status& damage) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status Respond(const absl::Status& damage) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Both let go of the lock meanwhile.
  absl::Status AwaitRebuild() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status Rebuild() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Nothing else may use `opened_` meanwhile.
  absl::Status Replace(const absl::Status& damage);
  absl::StatusOr<std::string> SalvageInto(const std::filesystem::path& draft) const;

  const std::filesystem::path folder_;
  const DatabaseOptions options_;
  // Changes only while `rebuilding_` and without users. It has no instance after a failed rebuild.
  Opened opened_;
  std::atomic<uint64_t> rebuilds_ = 0;

  absl::Mutex mutex_;
  int users_ ABSL_GUARDED_BY(mutex_) = 0;
  bool rebuilding_ ABSL_GUARDED_BY(mutex_) = false;
  // The damage that a rebuild has yet to mend.
  absl::Status unmended_ ABSL_GUARDED_BY(mutex_);
  // Why irreplaceable data takes no more changes.
  absl::Status frozen_ ABSL_GUARDED_BY(mutex_);
  absl::Time rebuilt_at_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
  std::function<void()> forget_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::storage

#endif  // CODELORE_LIB_STORAGE_ENGINE_H_
