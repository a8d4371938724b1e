// Puts a backup's databases into a data folder.
#ifndef CODELORE_CLI_COMMANDS_BACKUP_RESTORE_H_
#define CODELORE_CLI_COMMANDS_BACKUP_RESTORE_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/v1/backup.pb.h"

namespace codelore::cli {

// Checks every file against its hash, and that this build can read each database. It writes
// nothing.
absl::StatusOr<v1::BackupManifest> CheckBackup(const std::filesystem::path& backup);

struct RestoreOptions {
  std::filesystem::path data_folder;
  // Those of kBackedUpNames that are to become as in the backup, even if it lacks them.
  std::vector<std::string> names;
  // Without it, FAILED_PRECONDITION if the data folder has any of them.
  bool replace = false;
};

// For a backup that has passed CheckBackup. Nothing in the data folder changes until the whole copy
// is on its disk. Gives the folder that keeps what was replaced, or an empty path.
absl::StatusOr<std::filesystem::path> Restore(const std::filesystem::path& backup,
                                              const RestoreOptions& options);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMANDS_BACKUP_RESTORE_H_
