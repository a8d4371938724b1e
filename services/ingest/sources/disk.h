// Reads files from a folder that nobody vouches for: no call here blocks on a FIFO or reads without
// a bound. Paths are absolute and not escaped.
#ifndef CODELORE_SERVICES_INGEST_SOURCES_DISK_H_
#define CODELORE_SERVICES_INGEST_SOURCES_DISK_H_

#include <sys/stat.h>

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace codelore::ingest {

// A hash of a file's inode, size, and times of modification and change. While it stays the same, so
// does the content: a tool can restore the time of modification, but not the time of change.
using Stamp = uint64_t;

// The stamp of a file written so lately that another write could get the same times. It vouches
// for nothing.
inline constexpr Stamp kUnsettled = 0;

// Take the stamp before reading the file.
Stamp StampOf(const struct stat& status);

// Notices changes to a few files, which need not exist.
class StampedFiles {
 public:
  // Has always changed.
  StampedFiles() = default;
  explicit StampedFiles(std::vector<std::string> paths);

  bool Changed() const;

 private:
  std::vector<std::string> paths_;
  Stamp stamp_ = kUnsettled;
};

enum class Links { kRefuse, kFollow };

// NOT_FOUND if it is gone, OUT_OF_RANGE if it has over `limit` bytes, RESOURCE_EXHAUSTED if the
// process lacks memory or descriptors, and PERMISSION_DENIED if it cannot be read for any other
// cause, such as not being a regular file.
absl::StatusOr<std::string> ReadRegularFile(const std::string& path, uint64_t limit,
                                            Links links = Links::kRefuse);

// The same codes for a failed system call.
absl::Status DiskError(int error_number, const std::string& path);

// Whether there is an entry of any kind, a broken link included.
bool Exists(const std::string& path);

// Stays the same when a folder is moved, and differs for a new one in its place. Empty if the file
// system does not record when folders are made.
std::string FolderIdentity(const std::string& path);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_SOURCES_DISK_H_
