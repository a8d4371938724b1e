#include "lib/backup/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <set>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "lib/rpc/limits.h"
#include "lib/status/macros.h"
#include "openssl/evp.h"

namespace codelore::backup {
namespace {

namespace fs = std::filesystem;

absl::Status Cannot(std::string_view verb, const fs::path& path, int error = errno) {
  const std::string message =
      absl::StrCat("cannot ", verb, " ", path.native(), ": ", std::strerror(error));
  return error == ENOSPC || error == EDQUOT ? absl::ResourceExhaustedError(message)
                                            : absl::FailedPreconditionError(message);
}

}  // namespace

Sha256::Sha256() : state_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  EVP_DigestInit_ex(state_.get(), EVP_sha256(), nullptr);
}

void Sha256::Add(std::string_view bytes) {
  EVP_DigestUpdate(state_.get(), bytes.data(), bytes.size());
}

std::string Sha256::Finish() {
  std::array<char, 32> digest = {};
  EVP_DigestFinal_ex(state_.get(), reinterpret_cast<unsigned char*>(digest.data()), nullptr);
  return absl::BytesToHexString({digest.data(), digest.size()});
}

absl::Status ReadParts(const fs::path& root, const std::string& path, PartSink sink) {
  const int file = open((root / path).c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) return Cannot("read", root / path);
  const absl::Cleanup close_file = [file] { close(file); };
  if (struct stat status = {}; fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
    return absl::FailedPreconditionError((root / path).native() + " is no regular file");
  }
  v1::BackupPart part;
  part.set_path(path);
  std::string& data = *part.mutable_data();
  for (Sha256 hash; part.sha256().empty();) {
    data.resize(rpc::kBatchBytes);
    const ssize_t count = read(file, data.data(), data.size());
    if (count < 0) return Cannot("read", root / path);
    data.resize(count);
    hash.Add(data);
    if (count == 0) part.set_sha256(hash.Finish());
    RETURN_IF_ERROR(sink(part));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::string>> ListFiles(const fs::path& root) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(root, error), end; !error && entry != end;
       entry.increment(error)) {
    if (std::error_code ignored; !fs::is_directory(entry->symlink_status(ignored))) {
      paths.push_back(entry->path().lexically_relative(root));
    }
  }
  if (error) return Cannot("read", root, error.value());
  std::ranges::sort(paths);
  return paths;
}

bool IsPlainPath(std::string_view path) {
  const std::vector<std::string_view> names = absl::StrSplit(path, '/');
  return names.size() <= 2 && std::ranges::all_of(names, [](std::string_view name) {
           return !name.empty() && name.front() != '.' && std::ranges::all_of(name, [](char c) {
             return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.';
           });
         });
}

absl::Status SyncFolder(const fs::path& folder) {
  const int handle = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (handle < 0) return Cannot("read", folder);
  const absl::Cleanup close_folder = [handle] { close(handle); };
  // Some network file systems cannot sync a folder, and need not.
  return fsync(handle) == 0 || errno == EINVAL ? absl::OkStatus() : Cannot("write", folder);
}

absl::Status PartWriter::CannotWrite() const {
  return Cannot("write", root_ / files_.back().path());
}

absl::Status PartWriter::Begin(const std::string& path) {
  if (!IsPlainPath(path)) {
    return absl::DataLossError(absl::StrCat("a backup cannot hold ", absl::CHexEscape(path)));
  }
  files_.emplace_back().set_path(path);
  mkdir((root_ / path).parent_path().c_str(), S_IRWXU);
  const int file =
      open((root_ / path).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return CannotWrite();
  open_.reset(fdopen(file, "w"));
  hash_ = Sha256();
  return open_ != nullptr ? absl::OkStatus() : CannotWrite();
}

absl::Status PartWriter::Add(const v1::BackupPart& part) {
  if (open_ == nullptr) RETURN_IF_ERROR(Begin(part.path()));
  v1::BackupFile& file = files_.back();
  if (part.path() != file.path()) return absl::DataLossError(file.path() + " was cut short");
  const std::string& data = part.data();
  if (std::fwrite(data.data(), 1, data.size(), open_.get()) != data.size()) return CannotWrite();
  hash_.Add(data);
  file.set_size(file.size() + data.size());
  if (part.sha256().empty()) return absl::OkStatus();
  file.set_sha256(hash_.Finish());
  if (file.sha256() != part.sha256())
    return absl::DataLossError(file.path() + " changed on its way");
  if (std::fflush(open_.get()) != 0 || fsync(fileno(open_.get())) != 0) return CannotWrite();
  open_.reset();
  return absl::OkStatus();
}

absl::StatusOr<std::vector<v1::BackupFile>> PartWriter::Finish() {
  if (open_ != nullptr) return absl::DataLossError(files_.back().path() + " was cut short");
  std::set<fs::path> folders = {root_};
  for (const v1::BackupFile& file : files_) folders.insert((root_ / file.path()).parent_path());
  for (const fs::path& folder : folders) RETURN_IF_ERROR(SyncFolder(folder));
  return files_;
}

}  // namespace codelore::backup
