#include "services/ingest/sources/disk.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "lib/encoding/file_name.h"
#include "lib/hash/hash.h"

namespace codelore::ingest {
namespace {

// The kernel's clock for files ticks every few milliseconds; some file systems keep whole seconds.
bool IsRecent(const timespec& time, absl::Time now) {
  const absl::Duration tick = time.tv_nsec == 0 ? absl::Seconds(3) : absl::Milliseconds(30);
  return absl::AbsDuration(now - absl::TimeFromTimespec(time)) < tick;
}

Stamp StampOfAll(const std::vector<std::string>& paths) {
  Stamp all = 1;
  for (const std::string& path : paths) {
    struct stat status;
    const Stamp stamp = stat(path.c_str(), &status) == 0 ? StampOf(status) : 1;
    if (stamp == kUnsettled) return kUnsettled;
    all = MixHashes(all, stamp);
  }
  return all;
}

}  // namespace

Stamp StampOf(const struct stat& status) {
  const absl::Time now = absl::Now();
  if (IsRecent(status.st_ctim, now) || IsRecent(status.st_mtim, now)) return kUnsettled;
  Stamp stamp = MixHashes(status.st_ino, status.st_size);
  for (const timespec& time : {status.st_mtim, status.st_ctim}) {
    stamp = MixHashes(MixHashes(stamp, time.tv_sec), time.tv_nsec);
  }
  return stamp;
}

StampedFiles::StampedFiles(std::vector<std::string> paths)
    : paths_(std::move(paths)), stamp_(StampOfAll(paths_)) {}

bool StampedFiles::Changed() const { return stamp_ == kUnsettled || StampOfAll(paths_) != stamp_; }

absl::Status DiskError(int error_number, const std::string& path) {
  const std::string message = absl::StrCat("cannot read ", EscapeFileName(path), ": ",
                                           std::generic_category().message(error_number));
  if (error_number == ENOENT || error_number == ENOTDIR) return absl::NotFoundError(message);
  if (error_number == EFBIG) return absl::OutOfRangeError(message);
  const bool exhausted = error_number == EMFILE || error_number == ENFILE || error_number == ENOMEM;
  return exhausted ? absl::ResourceExhaustedError(message) : absl::PermissionDeniedError(message);
}

absl::StatusOr<std::string> ReadRegularFile(const std::string& path, uint64_t limit, Links links) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY |
                                          (links == Links::kRefuse ? O_NOFOLLOW : 0));
  if (file < 0) return DiskError(errno, path);
  const absl::Cleanup closer = [file] { close(file); };
  struct stat status;
  if (fstat(file, &status) != 0) return DiskError(errno, path);
  if (!S_ISREG(status.st_mode)) return DiskError(EINVAL, path);
  if (std::cmp_greater(status.st_size, limit)) return DiskError(EFBIG, path);
  std::string bytes(status.st_size, '\0');
  size_t filled = 0;
  while (filled < bytes.size()) {
    const ssize_t count = read(file, bytes.data() + filled, bytes.size() - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return DiskError(errno, path);
    if (count > 0) filled += count;
  }
  bytes.resize(filled);
  return bytes;
}

bool Exists(const std::string& path) {
  struct stat status;
  return lstat(path.c_str(), &status) == 0;
}

std::string FolderIdentity(const std::string& path) {
  struct statx status;
  if (statx(AT_FDCWD, path.c_str(), 0, STATX_INO | STATX_BTIME, &status) != 0) return "";
  if ((status.stx_mask & STATX_BTIME) == 0 || status.stx_btime.tv_sec == 0) return "";
  return absl::StrCat(status.stx_ino, ".", status.stx_btime.tv_sec, ".", status.stx_btime.tv_nsec);
}

}  // namespace codelore::ingest
