#include "lib/storage/checked_open.h"

#include <optional>
#include <string>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "lib/files/folder_entries.h"
#include "lib/status/macros.h"
#include "lib/storage/format_stamp.h"
#include "lib/storage/rocks.h"

namespace codelore::storage {
namespace {

namespace fs = std::filesystem;

absl::Status CheckHasFile(const fs::path& folder, const char* name) {
  std::error_code error;
  if (fs::exists(folder / name, error) || error) return absl::OkStatus();
  return absl::DataLossError(absl::StrCat("its file ", name, " is missing"));
}

absl::StatusOr<std::unique_ptr<rocksdb::DB>> OpenToRead(const fs::path& folder, rocksdb::Env* env) {
  RETURN_IF_ERROR(CheckHasFile(folder, "CURRENT"));
  const std::optional<Reach> promised = SyncMark::Read(folder);
  rocksdb::Options options = MakeOptions(env);
  options.create_if_missing = false;
  // After a loss of power the log may end in anything. Only the mark shows that this harms nobody.
  if (!promised)
    options.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  std::unique_ptr<rocksdb::DB> db;
  const rocksdb::Status status = rocksdb::DB::OpenForReadOnly(options, folder, &db);
  // The second is for a manifest that has lost its first records.
  if (absl::StrContains(status.ToString(), "No such file") || status.IsInvalidArgument()) {
    return absl::DataLossError(status.ToString());
  }
  RETURN_IF_ERROR(Convert(status, folder));
  const Reach found = Reach::Of(*db);
  if (promised && found.oldest_log < promised->oldest_log) {
    return absl::DataLossError("its manifest has lost its end");
  }
  if (promised && found.sequence < promised->sequence) {
    return absl::DataLossError("its write-ahead log has lost writes that were acknowledged");
  }
  return db;
}

absl::Status Inspect(const fs::path& folder, const DatabaseOptions& options) {
  // The files of a database that is in use come and go, which would look like damage.
  rocksdb::Env& env = options.env != nullptr ? *options.env : *rocksdb::Env::Default();
  rocksdb::FileLock* lock = nullptr;
  RETURN_IF_ERROR(Convert(env.LockFile(folder / "LOCK", &lock), folder));
  const absl::Cleanup unlock = [&] { env.UnlockFile(lock).PermitUncheckedError(); };
  ASSIGN_OR_RETURN(const auto db, OpenToRead(folder, options.env));
  return options.irreplaceable ? Convert(db->VerifyChecksum(), folder) : absl::OkStatus();
}

}  // namespace

bool HoldsDatabase(const fs::path& folder) {
  for (const fs::path& path : EntriesOf(folder)) {
    if (path.filename() == "CURRENT" || path.extension() == ".sst" || path.extension() == ".log") {
      return true;
    }
  }
  return SyncMark::Read(folder).value_or(Reach()).sequence > 0;
}

absl::StatusOr<Opened> OpenChecked(const fs::path& folder, const DatabaseOptions& options) {
  const bool exists = HoldsDatabase(folder);
  if (!exists && options.read_only) {
    return absl::NotFoundError(absl::StrCat("there is no database in ", folder.string()));
  }
  if (exists) RETURN_IF_ERROR(CheckHasFile(folder, "FORMAT"));
  RETURN_IF_ERROR(CheckOrStampFormat(folder, options.format_version));
  Opened opened;
  if (options.read_only) {
    ASSIGN_OR_RETURN(opened.db, OpenToRead(folder, options.env));
    return opened;
  }
  if (exists) RETURN_IF_ERROR(Inspect(folder, options));
  rocksdb::Options chosen = MakeOptions(options.env);
  chosen.listeners.push_back(opened.mark);
  RETURN_IF_ERROR(Convert(rocksdb::DB::Open(chosen, folder, &opened.db), folder));
  opened.mark->Start(*opened.db, folder);
  return opened;
}

}  // namespace codelore::storage
