#include "lib/storage/format_stamp.h"

#include <cerrno>
#include <fstream>
#include <string>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "lib/files/replace_file.h"
#include "lib/status/macros.h"

namespace codelore::storage {
namespace {

absl::Status Check(const std::filesystem::path& stamp, int version) {
  ASSIGN_OR_RETURN(const int found, ReadFormat(stamp.parent_path()));
  if (found == version) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("the data in ", stamp.parent_path().string(), " was written by ",
                   found > version ? "a newer" : "an older", " Codelore (format ", found,
                   "; this one reads ", version, "). Use that version, or another data folder."));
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
  if (error) return absl::ErrnoToStatus(error.value(), "cannot write to " + folder.native());
  return ReplaceFile(stamp, absl::StrCat(version, "\n"));
}

}  // namespace codelore::storage
