#include "lib/files/replace_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <string>

#include "absl/strings/str_cat.h"
#include "lib/encoding/file_name.h"

namespace codelore {
namespace {

bool Sync(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const bool synced = fsync(file) == 0;
  close(file);
  return synced;
}

}  // namespace

absl::Status ReplaceFile(const std::filesystem::path& path, std::string_view bytes) {
  const std::string draft = absl::StrCat(path.native(), ".", getpid());
  std::ofstream file(draft, std::ios::binary);
  file << bytes;
  file.close();
  if (file && Sync(draft) && std::rename(draft.c_str(), path.c_str()) == 0 &&
      Sync(path.parent_path() / ".")) {
    return absl::OkStatus();
  }
  const int error = errno == 0 ? EIO : errno;
  unlink(draft.c_str());
  return absl::ErrnoToStatus(error, "cannot write " + EscapeFileName(path.native()));
}

}  // namespace codelore
