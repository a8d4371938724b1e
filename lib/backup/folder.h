// A backup on disk: a folder with the files of each database, and backup.json, which lists them
// with their hashes.
#ifndef CODELORE_LIB_BACKUP_FOLDER_H_
#define CODELORE_LIB_BACKUP_FOLDER_H_

#include <filesystem>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "lib/backup/files.h"
#include "proto/v1/backup.pb.h"

namespace codelore::backup {

// Makes the backup `folder` of the parts that `produce` gives to its sink. The folder appears whole
// or not at all. ALREADY_EXISTS unless it is new or empty.
absl::StatusOr<v1::BackupManifest> Write(const std::filesystem::path& folder,
                                         std::string_view version,
                                         absl::FunctionRef<absl::Status(PartSink)> produce);

// Reads the whole backup, and passes each part to `sink`. What that took is good only if the result
// is. NOT_FOUND if `folder` is no backup; FAILED_PRECONDITION if its format is newer; DATA_LOSS if
// a file is missing, changed or added.
absl::StatusOr<v1::BackupManifest> Read(const std::filesystem::path& folder, PartSink sink);

// Read, with no sink.
absl::StatusOr<v1::BackupManifest> Verify(const std::filesystem::path& folder);

}  // namespace codelore::backup

#endif  // CODELORE_LIB_BACKUP_FOLDER_H_
