#include "lib/cluster/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "lib/status/macros.h"

namespace codelore::cluster {
namespace {

absl::Status Check(int error, std::string_view verb, const std::filesystem::path& path) {
  return absl::ErrnoToStatus(error, absl::StrCat("cannot ", verb, " ", path.string()));
}

}  // namespace

absl::StatusOr<std::string> ReadWhole(const std::filesystem::path& file) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(file, error);
  RETURN_IF_ERROR(Check(error.value(), "read", file));
  std::string bytes(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), size))
    return Check(EIO, "read", file);
  return bytes;
}

absl::Status WriteSynced(const std::filesystem::path& file, std::string_view bytes) {
  const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
  if (descriptor < 0) return Check(errno, "write", file);
  const absl::Cleanup close_file = [descriptor] { close(descriptor); };
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return Check(errno, "write", file);
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return Check(fsync(descriptor) == 0 ? 0 : errno, "write", file);
}

absl::StatusOr<std::vector<std::string>> NamesIn(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  RETURN_IF_ERROR(Check(error.value(), "list", folder));
  std::ranges::sort(names);
  return names;
}

absl::Status RemoveFolder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::remove_all(folder, error);
  return Check(error.value(), "remove", folder);
}

absl::Status MakeEmptyFolder(const std::filesystem::path& folder) {
  RETURN_IF_ERROR(RemoveFolder(folder));
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  return Check(error.value(), "create", folder);
}

absl::Status ReplaceFolder(const std::filesystem::path& folder,
                           const std::filesystem::path& draft) {
  const std::filesystem::path old = absl::StrCat(folder.string(), ".old");
  RETURN_IF_ERROR(RemoveFolder(old));
  std::error_code error;
  if (std::filesystem::exists(folder, error)) std::filesystem::rename(folder, old, error);
  if (!error) std::filesystem::rename(draft, folder, error);
  RETURN_IF_ERROR(Check(error.value(), "replace", folder));
  return RemoveFolder(old);
}

}  // namespace codelore::cluster
