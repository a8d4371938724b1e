#include "cli/commands/backup/restore.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <set>
#include <string_view>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "cli/host/data_folder.h"
#include "cli/host/folder_lock.h"
#include "cli/host/peer.h"
#include "lib/backup/folder.h"
#include "lib/status/macros.h"
#include "lib/storage/database.h"
#include "lib/storage/format_stamp.h"
#include "lib/storage/volumes.h"
#include "services/graph/backend/backend.h"
#include "services/graph/registry/registry.h"
#include "services/knowledge/store/schema.h"

namespace codelore::cli {
namespace {

namespace fs = std::filesystem;

// Where the copy is made. A crash meanwhile leaves only this behind.
constexpr const char* kDraftName = "restoring.partial";

std::string EntryOf(const std::string& path) { return path.substr(0, path.find('/')); }

bool Exists(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

absl::Status CheckDatabase(const fs::path& folder, int format) {
  ASSIGN_OR_RETURN(const int found, storage::ReadFormat(folder));
  if (found != format) {
    return absl::FailedPreconditionError(
        absl::StrCat(folder.native(), " was written by ", found > format ? "a newer" : "an older",
                     " Codelore (format ", found, "; this one reads ", format, ")"));
  }
  ASSIGN_OR_RETURN(const auto database,
                   storage::Database::Open(folder, {.format_version = format, .read_only = true}));
  return database->Verify();
}

// Ends the background process if there is one. Any other holder stays.
absl::StatusOr<FolderLock> TakeFolder(const fs::path& folder) {
  ASSIGN_OR_RETURN(FolderLock lock, FolderLock::Open(folder));
  if (const absl::StatusOr<Peer> host = ConnectToHost(lock); host.ok())
    StopHost(*host).IgnoreError();
  ASSIGN_OR_RETURN(const bool acquired, lock.TryAcquire());
  if (acquired) return lock;
  return absl::FailedPreconditionError(absl::StrCat(
      "the data folder ", folder.native(), " is in use; stop the server or agent that uses it"));
}

absl::Status Move(const fs::path& from, const fs::path& to) {
  if (std::rename(from.c_str(), to.c_str()) == 0) return absl::OkStatus();
  return absl::ErrnoToStatus(errno, "cannot move " + from.native());
}

absl::Status Copy(const fs::path& backup, const std::vector<std::string>& names,
                  const fs::path& draft) {
  std::error_code error;
  fs::remove_all(draft, error);
  if (!fs::create_directory(draft, error)) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot create ", draft.native(), ": ", error.message()));
  }
  backup::PartWriter writer(draft);
  const auto copy = [&](const v1::BackupPart& part) {
    const bool wanted = std::ranges::count(names, EntryOf(part.path())) > 0;
    return wanted ? writer.Add(part) : absl::OkStatus();
  };
  RETURN_IF_ERROR(backup::Read(backup, copy).status());
  return writer.Finish().status();
}

absl::StatusOr<fs::path> MakeFolderForReplaced(const fs::path& data_folder) {
  std::string folder =
      data_folder / absl::FormatTime("replaced-%Y%m%d-XXXXXX", absl::Now(), absl::UTCTimeZone());
  if (mkdtemp(folder.data()) != nullptr) return folder;
  return absl::ErrnoToStatus(errno, "cannot write to " + data_folder.native());
}

// While kRestoringName exists nothing opens the folder, so nobody sees a mix of old and new.
absl::StatusOr<fs::path> PutInPlace(const fs::path& draft, const RestoreOptions& options) {
  const fs::path& folder = options.data_folder;
  const fs::path marker = folder / kRestoringName;
  std::error_code error;
  fs::create_directory(marker, error);
  if (error) return absl::ErrnoToStatus(error.value(), "cannot write to " + folder.native());
  RETURN_IF_ERROR(backup::SyncFolder(folder));
  fs::path replaced;
  for (const std::string& name : options.names) {
    if (Exists(folder / name)) {
      if (replaced.empty()) {
        ASSIGN_OR_RETURN(replaced, MakeFolderForReplaced(folder));
      }
      RETURN_IF_ERROR(Move(folder / name, replaced / name));
    }
    if (Exists(draft / name)) RETURN_IF_ERROR(Move(draft / name, folder / name));
  }
  RETURN_IF_ERROR(backup::SyncFolder(folder));
  fs::remove(marker, error);
  RETURN_IF_ERROR(backup::SyncFolder(folder));
  return replaced;
}

}  // namespace

absl::StatusOr<v1::BackupManifest> CheckBackup(const fs::path& backup) {
  ASSIGN_OR_RETURN(v1::BackupManifest manifest, backup::Verify(backup));
  const std::map<std::string, int> formats = {
      {kStoreName, graph::Backend::Schema().format_version},
      {kKnowledgeName, knowledge::KnowledgeSchema().format_version},
      {kCatalogName, graph::CatalogSchema().format_version}};
  std::set<std::string> entries;
  for (const v1::BackupFile& file : manifest.files()) entries.insert(EntryOf(file.path()));
  for (const std::string& entry : entries) {
    if (entry == kProjectsName) continue;
    if (!formats.contains(entry)) {
      return absl::FailedPreconditionError(absl::StrCat(
          "the backup ", backup.native(), " has ", entry, ", which only a newer Codelore knows"));
    }
    RETURN_IF_ERROR(CheckDatabase(backup / entry, formats.at(entry)));
  }
  return manifest;
}

absl::StatusOr<fs::path> Restore(const fs::path& backup, const RestoreOptions& options) {
  const fs::path& folder = options.data_folder;
  const auto check_empty = [&] {
    for (const std::string& name : options.names) {
      if (options.replace || !Exists(folder / name)) continue;
      return absl::FailedPreconditionError(absl::StrCat(
          "the data folder ", folder.native(), " has data already; --force moves that aside"));
    }
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(check_empty());
  ASSIGN_OR_RETURN(const FolderLock lock, TakeFolder(folder));
  RETURN_IF_ERROR(check_empty());

  const fs::path draft = folder / kDraftName;
  const absl::Cleanup discard = [&] {
    std::error_code ignored;
    fs::remove_all(draft, ignored);
  };
  RETURN_IF_ERROR(Copy(backup, options.names, draft));
  return PutInPlace(draft, options);
}

}  // namespace codelore::cli
