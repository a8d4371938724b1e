#include "lib/storage/format_stamp.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <string>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "lib/status/macros.h"

namespace codelore::storage {
namespace {

absl::Status CannotWrite(const std::filesystem::path& folder, int error) {
  return absl::ErrnoToStatus(error, absl::StrCat("cannot write to ", folder.string()));
}

absl::Status Check(const std::filesystem::path& stamp, int version) {
  ASSIGN_OR_RETURN(const int found, ReadFormat(stamp.parent_path()));
  if (found == version) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("the data in ", stamp.parent_path().string(), " was written by ",
                   found > version ? "a newer" : "an older", " Codelore (format ", found,
                   "; this one reads ", version, "). Use that version, or another data folder."));
}

// By a rename, so that a crash leaves the whole stamp or none. RocksDB syncs the folder next.
absl::Status Stamp(const std::filesystem::path& stamp, int version) {
  const std::string draft = absl::StrCat(stamp.string(), ".", getpid());
  const int file = open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
  if (file < 0) return CannotWrite(stamp.parent_path(), errno);
  const absl::Cleanup close_file = [file] { close(file); };
  if (dprintf(file, "%d\n", version) < 0 || fsync(file) != 0 ||
      std::rename(draft.c_str(), stamp.c_str()) != 0) {
    const int error = errno;
    unlink(draft.c_str());
    return CannotWrite(stamp.parent_path(), error);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<int> ReadFormat(const std::filesystem::path& folder) {
  const std::filesystem::path stamp = folder / "FORMAT";
  std::ifstream file(stamp);
  if (!file) return absl::ErrnoToStatus(errno, absl::StrCat("cannot read ", stamp.string()));
  if (int found = 0; file >> found && found > 0) return found;
  return absl::DataLossError(absl::StrCat(stamp.string(), " names no format version"));
}

absl::Status CheckOrStampFormat(const std::filesystem::path& folder, int version) {
  const std::filesystem::path stamp = folder / "FORMAT";
  std::error_code error;
  if (std::filesystem::exists(stamp, error)) return Check(stamp, version);
  std::filesystem::create_directories(folder, error);
  if (error) return CannotWrite(folder, error.value());
  return Stamp(stamp, version);
}

}  // namespace codelore::storage
