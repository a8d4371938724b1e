#include "lib/storage/sync_mark.h"

#include <algorithm>
#include <fstream>
#include <string>

#include "absl/strings/str_format.h"

namespace codelore::storage {
namespace {

constexpr char kFileName[] = "SYNCED";

}  // namespace

Reach Reach::Of(rocksdb::DB& db) {
  Reach reach = {.sequence = db.GetLatestSequenceNumber()};
  db.GetIntProperty(rocksdb::DB::Properties::kMinLogNumberToKeep, &reach.oldest_log);
  return reach;
}

std::optional<Reach> SyncMark::Read(const std::filesystem::path& folder) {
  std::ifstream file(folder / kFileName);
  Reach first;
  Reach copy;
  file >> first.sequence >> first.oldest_log >> copy.sequence >> copy.oldest_log;
  if (!file || first.sequence != copy.sequence || first.oldest_log != copy.oldest_log) {
    return std::nullopt;
  }
  return first;
}

void SyncMark::Start(rocksdb::DB& db, const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / kFileName;
  std::ofstream(path, std::ios::app).close();
  {
    const absl::MutexLock lock(mutex_);
    db.GetEnv()->NewRandomRWFile(path, &file_, rocksdb::EnvOptions()).PermitUncheckedError();
  }
  // Opening has moved the log into a synced table.
  Advance(Reach::Of(db));
}

void SyncMark::Advance(Reach durable) {
  const absl::MutexLock lock(mutex_);
  reach_.sequence = std::max(reach_.sequence, durable.sequence);
  reach_.oldest_log = std::max(reach_.oldest_log, durable.oldest_log);
  const std::string line = absl::StrFormat("%020d %020d\n", reach_.sequence, reach_.oldest_log);
  // Twice, so that damage to this file is not taken for damage to the database.
  if (file_ != nullptr) file_->Write(0, line + line).PermitUncheckedError();
}

void SyncMark::OnFlushCompleted(rocksdb::DB* db, const rocksdb::FlushJobInfo& /*flush*/) {
  Advance({.oldest_log = Reach::Of(*db).oldest_log});
}

}  // namespace codelore::storage
