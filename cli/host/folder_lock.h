// The lock of a data folder. The process that holds it is the folder's host: it has the store open,
// and serves all others through a Unix socket.
//
// The socket is named after the lock file's inode. So its path is short whatever the folder's is,
// callers agree on it whatever their environment, and a copy of the folder gets its own. The system
// frees the lock when its holder dies, so a stale socket is never mistaken for a host.
#ifndef CODELORE_CLI_HOST_FOLDER_LOCK_H_
#define CODELORE_CLI_HOST_FOLDER_LOCK_H_

#include <sys/stat.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/host/descriptor.h"

namespace codelore::cli {

class FolderLock {
 public:
  // Creates the folder if need be. It does not take the lock.
  static absl::StatusOr<FolderLock> Open(const std::filesystem::path& folder);

  // Over a descriptor of the lock file, such as a locked one that the parent process passed on.
  FolderLock(std::filesystem::path folder, Descriptor file);

  // Whether this object now holds the lock, which it does until it is destroyed.
  absl::StatusOr<bool> TryAcquire();

  // The same for one service of a server, which shares the folder with the other services only.
  absl::StatusOr<bool> TryAcquireFor(std::string_view service);

  // False once the folder has been deleted or moved.
  bool InPlace() const;

  // Where a host may listen, best first, leaving out folders that others could enter.
  std::vector<std::string> SocketPaths() const;
  // For the holder: the first of them whose folder can be made, cleared of any stale socket.
  absl::StatusOr<std::string> PrepareSocketPath() const;

  const std::filesystem::path& folder() const { return folder_; }
  int descriptor() const { return file_.get(); }

 private:
  absl::StatusOr<bool> TryLock(const Descriptor& file, int kind) const;
  std::vector<std::filesystem::path> SocketFolders() const;
  std::string SocketIn(const std::filesystem::path& socket_folder) const;

  std::filesystem::path folder_;
  Descriptor file_;
  Descriptor service_file_;
  Descriptor folder_handle_;
  struct stat identity_ = {};
};

}  // namespace codelore::cli

#endif  // CODELORE_CLI_HOST_FOLDER_LOCK_H_
