// Where the data lives, and what the folder holds:
//
//   store/       the graph service's database
//   knowledge/   the knowledge service's, which cannot be rebuilt
//   vectors/     a cache of the vectors for semantic search
//   models/      pulled models
//   projects     the configured projects
//   lock         held by the one process that has the store open
//   daemon.log   what the background process printed
//   checkpoints/ what a backup is reading now
//   restoring/   there while a restore moves its copy into place
//
// A server's also has:
//
//   catalog/     repositories, jobs, tokens and the audit log
//   mirrors/     a cache of the repositories' git objects
//   admin-token  the first credential, unless the operator gives one
//
// Nothing in it names the folder itself, so it can be moved or copied.
#ifndef CODELORE_CLI_HOST_DATA_FOLDER_H_
#define CODELORE_CLI_HOST_DATA_FOLDER_H_

#include <array>
#include <filesystem>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace codelore::cli {

inline constexpr const char* kStoreName = "store";
inline constexpr const char* kKnowledgeName = "knowledge";
inline constexpr const char* kVectorsName = "vectors";
inline constexpr const char* kProjectsName = "projects";
inline constexpr const char* kLockName = "lock";
inline constexpr const char* kLogName = "daemon.log";
inline constexpr const char* kRestoringName = "restoring";
inline constexpr const char* kCatalogName = "catalog";
inline constexpr const char* kMirrorsName = "mirrors";
inline constexpr const char* kAdminTokenName = "admin-token";

// Each refers only to those after it: a job to the snapshot that it made, a note to the snapshot
// that it was written in.
inline constexpr std::array kBackedUpNames = {kProjectsName, kCatalogName, kKnowledgeName,
                                              kStoreName};

// The root of the git checkout that `folder` is in.
std::optional<std::filesystem::path> FindCheckout(const std::filesystem::path& folder);

// $CODELORE_DATA_DIR, else $XDG_DATA_HOME/codelore, else ~/.local/share/codelore.
absl::StatusOr<std::filesystem::path> UserDataFolder();

// The .codelore of the project that `folder` is in. A repository may have brought its own, so one
// with symbolic links is refused.
absl::StatusOr<std::filesystem::path> LocalDataFolder(const std::filesystem::path& folder);

// Makes the folder, for its owner only and ignored by git, unless it is there.
absl::Status CreateDataFolder(const std::filesystem::path& folder);

// FAILED_PRECONDITION if a restore was cut short, and so the folder may be part old and part new.
absl::Status CheckNoRestoreIsUnfinished(const std::filesystem::path& folder);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_HOST_DATA_FOLDER_H_
