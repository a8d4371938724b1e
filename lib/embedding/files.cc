#include "lib/embedding/files.h"

#include <sys/stat.h>

#include <cerrno>
#include <fstream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/encoding/utf8.h"
#include "lib/hash/hash.h"

namespace codelore::embedding {
namespace {

absl::Status CannotRead(const std::filesystem::path& path) {
  const int error = errno == 0 ? EIO : errno;
  return absl::ErrnoToStatus(error, "cannot read " + ToValidUtf8(path.native()));
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path, uint64_t limit) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return CannotRead(path);
  if (!S_ISREG(status.st_mode) || std::cmp_greater(status.st_size, limit)) {
    return absl::FailedPreconditionError(absl::StrCat(
        ToValidUtf8(path.native()), " is not a regular file of at most ", limit, " bytes"));
  }
  std::string bytes(status.st_size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(bytes.data(), status.st_size)) return CannotRead(path);
  return bytes;
}

uint64_t StampOf(const std::filesystem::path& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return 0;
  return MixHashes(MixHashes(status.st_ino, status.st_size),
                   MixHashes(status.st_ctim.tv_sec, status.st_ctim.tv_nsec));
}

}  // namespace codelore::embedding
