#include "cli/host/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "absl/strings/str_cat.h"
#include "cli/host/data_folder.h"
#include "lib/status/macros.h"

namespace codelore::cli {
namespace {

namespace fs = std::filesystem;

bool IsPrivateFolder(const fs::path& folder) {
  struct stat status = {};
  return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == geteuid() && (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

Descriptor OpenLockFile(const fs::path& path) {
  return Descriptor(
      open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR));
}

}  // namespace

absl::StatusOr<FolderLock> FolderLock::Open(const fs::path& folder) {
  RETURN_IF_ERROR(CreateDataFolder(folder));
  Descriptor file = OpenLockFile(folder / kLockName);
  if (!file.valid()) {
    return absl::FailedPreconditionError(absl::StrCat(
        "cannot write to the data folder ", folder.native(), ": ", std::strerror(errno),
        "; set CODELORE_DATA_DIR to a writable folder, or use --local"));
  }
  return FolderLock(folder, std::move(file));
}

FolderLock::FolderLock(fs::path folder, Descriptor file)
    : folder_(std::move(folder)),
      file_(std::move(file)),
      folder_handle_(open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  fstat(file_.get(), &identity_);
}

absl::StatusOr<bool> FolderLock::TryAcquire() { return TryLock(file_, LOCK_EX); }

absl::StatusOr<bool> FolderLock::TryAcquireFor(std::string_view service) {
  ASSIGN_OR_RETURN(const bool shared, TryLock(file_, LOCK_SH));
  if (!shared) return false;
  service_file_ = OpenLockFile(folder_ / absl::StrCat(kLockName, "-", service));
  return TryLock(service_file_, LOCK_EX);
}

absl::StatusOr<bool> FolderLock::TryLock(const Descriptor& file, int kind) const {
  if (file.valid() && flock(file.get(), kind | LOCK_NB) == 0) return true;
  if (errno == EWOULDBLOCK) return false;
  return absl::FailedPreconditionError(
      absl::StrCat("cannot lock the data folder ", folder_.native(), ": ", std::strerror(errno)));
}

bool FolderLock::InPlace() const {
  struct stat status = {};
  return stat((folder_ / kLockName).c_str(), &status) == 0 && status.st_dev == identity_.st_dev &&
         status.st_ino == identity_.st_ino;
}

// A socket in the data folder would trip tools that copy it, so that is the second choice.
std::vector<fs::path> FolderLock::SocketFolders() const {
  return {absl::StrCat("/tmp/codelore-", geteuid()),
          absl::StrCat("/proc/self/fd/", folder_handle_.get(), "/run")};
}

std::string FolderLock::SocketIn(const fs::path& socket_folder) const {
  return absl::StrCat(socket_folder.native(), "/", identity_.st_dev, "-", identity_.st_ino,
                      ".sock");
}

std::vector<std::string> FolderLock::SocketPaths() const {
  std::vector<std::string> paths;
  for (const fs::path& folder : SocketFolders()) {
    if (IsPrivateFolder(folder)) paths.push_back(SocketIn(folder));
  }
  return paths;
}

absl::StatusOr<std::string> FolderLock::PrepareSocketPath() const {
  for (const fs::path& folder : SocketFolders()) {
    mkdir(folder.c_str(), S_IRWXU);
    if (!IsPrivateFolder(folder) || access(folder.c_str(), W_OK) != 0) continue;
    std::string path = SocketIn(folder);
    unlink(path.c_str());
    return path;
  }
  return absl::FailedPreconditionError(
      absl::StrCat("there is no private folder for a socket, in /tmp or in ", folder_.native()));
}

}  // namespace codelore::cli
