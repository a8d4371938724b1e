// Reaches the host of a data folder, and sees to it that there is one.
#ifndef CODELORE_CLI_HOST_CONNECTOR_H_
#define CODELORE_CLI_HOST_CONNECTOR_H_

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "cli/host/peer.h"

namespace codelore::cli {

class Host;

// Who becomes the host if there is none.
enum class Hosting {
  kBackground,
  // This process: for one command, or for long enough that watching files pays.
  kHereBriefly,
  kHere,
};

// Thread-safe. It connects on first use, and replaces a background process whose binary is older.
class Connector {
 public:
  Connector(std::filesystem::path folder, Hosting hosting);
  // Writes the news that nobody took to stderr.
  ~Connector();

  // Runs `work` on a channel to all services. If that ends in UNAVAILABLE or CANCELLED, as it does
  // when the host leaves or is killed, it runs again with a new host, a few times at most.
  absl::Status Run(absl::FunctionRef<absl::Status(const Channel&)> work);

  // Lines on the rebuilds of a damaged index that no user has been told of. Mostly empty.
  std::string TakeNews() const;

  const std::filesystem::path& folder() const { return folder_; }

 private:
  absl::StatusOr<Channel> Current() ABSL_LOCKS_EXCLUDED(mutex_);
  void Forget(const Channel& channel) ABSL_LOCKS_EXCLUDED(mutex_);
  absl::StatusOr<Channel> Connect() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::StatusOr<Channel> UseHost(const FolderLock& lock) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::StatusOr<Channel> MakeHost(FolderLock lock) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const std::filesystem::path folder_;
  const Hosting hosting_;

  absl::Mutex mutex_;
  std::unique_ptr<Host> own_host_ ABSL_GUARDED_BY(mutex_);
  Channel channel_ ABSL_GUARDED_BY(mutex_);
  // Replacing at most once keeps a downgrade on disk from causing endless restarts.
  bool may_replace_ ABSL_GUARDED_BY(mutex_) = true;
};

// Ends the background process of a folder, waiting for one that is just starting. Gives its pid, or
// nothing if there was none. It creates nothing.
absl::StatusOr<std::optional<pid_t>> StopBackgroundProcess(const std::filesystem::path& folder);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_HOST_CONNECTOR_H_
