// Reads and writes the files of a backup in pieces, hashing them on the way.
#ifndef CODELORE_LIB_BACKUP_FILES_H_
#define CODELORE_LIB_BACKUP_FILES_H_

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "proto/v1/backup.pb.h"

struct evp_md_ctx_st;

namespace codelore::backup {

class Sha256 {
 public:
  Sha256();
  void Add(std::string_view bytes);
  // In lower-case hexadecimal. Call it once.
  std::string Finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> state_;
};

using PartSink = absl::FunctionRef<absl::Status(const v1::BackupPart&)>;

// Passes on the regular file `root`/`path`, as backup.proto describes.
absl::Status ReadParts(const std::filesystem::path& root, const std::string& path, PartSink sink);

// The paths of all that `root` holds, apart from folders, in order.
absl::StatusOr<std::vector<std::string>> ListFiles(const std::filesystem::path& root);

// "NAME" or "NAME/NAME", of letters, digits, '-', '_' and, except in first place, '.'.
bool IsPlainPath(std::string_view path);

// Makes a folder's entries durable.
absl::Status SyncFolder(const std::filesystem::path& folder);

// The opposite of ReadParts. What it writes is for its owner only.
class PartWriter {
 public:
  // `root` exists.
  explicit PartWriter(std::filesystem::path root) : root_(std::move(root)) {}

  // DATA_LOSS if the path is not plain, or a file does not match its hash.
  absl::Status Add(const v1::BackupPart& part);
  // Gives the files, which are now durable. DATA_LOSS if the last has not ended.
  absl::StatusOr<std::vector<v1::BackupFile>> Finish();

 private:
  absl::Status Begin(const std::string& path);
  absl::Status CannotWrite() const;

  const std::filesystem::path root_;
  std::vector<v1::BackupFile> files_;
  // Of the last of `files_`, until it ends.
  std::unique_ptr<FILE, int (*)(FILE*)> open_ = {nullptr, std::fclose};
  Sha256 hash_;
};

}  // namespace codelore::backup

#endif  // CODELORE_LIB_BACKUP_FILES_H_
