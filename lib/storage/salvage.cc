#include "lib/storage/salvage.h"

#include <memory>
#include <string>
#include <system_error>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"
#include "lib/files/folder_entries.h"
#include "lib/storage/rocks.h"
#include "rocksdb/db.h"
#include "rocksdb/sst_file_reader.h"

namespace codelore::storage {
namespace {

namespace fs = std::filesystem;

constexpr size_t kBatchBytes = 1 << 20;

std::vector<fs::path> FilesIn(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files;
  for (const fs::path& file : EntriesOf(folder)) {
    if (file.extension() == extension) files.push_back(file);
  }
  return files;
}

// Takes tables in any order.
class Copier {
 public:
  explicit Copier(Database* copy) : copy_(*copy), batch_(copy) {}

  // Reads from both ends, so it loses only what lies from the first bad block to the last.
  absl::Status AddTable(const fs::path& path) {
    rocksdb::SstFileReader table{rocksdb::Options()};
    if (!table.Open(path).ok()) return absl::OkStatus();
    std::unique_ptr<rocksdb::Iterator> cursor = table.NewTableIterator();
    for (cursor->SeekToFirst(); cursor->Valid(); cursor->Next()) {
      RETURN_IF_ERROR(Add(table, *cursor));
    }
    if (cursor->status().ok()) return WriteBatch();
    cursor = table.NewTableIterator();
    for (cursor->SeekToLast(); cursor->Valid(); cursor->Prev())
      RETURN_IF_ERROR(Add(table, *cursor));
    return WriteBatch();
  }

 private:
  absl::Status Add(const rocksdb::SstFileReader& table, const rocksdb::Iterator& cursor) {
    rocksdb::ParsedEntryInfo entry;
    if (!table.ParseTableIteratorKey(cursor.key(), &entry).ok()) return absl::OkStatus();
    const Key key = Key().Rest(entry.user_key.ToStringView());
    uint64_t& newest = sequences_[absl::HashOf(key.bytes())];
    if (entry.sequence < newest) return absl::OkStatus();
    newest = entry.sequence;
    if (entry.type == rocksdb::kEntryPut) {
      batch_.Put(key, cursor.value().ToString());
    } else {
      batch_.Delete(key);
    }
    batch_bytes_ += key.bytes().size() + cursor.value().size();
    return batch_bytes_ < kBatchBytes ? absl::OkStatus() : WriteBatch();
  }

  absl::Status WriteBatch() {
    RETURN_IF_ERROR(copy_.Write(batch_, Durability::kBuffered));
    batch_ = Transaction(&copy_);
    batch_bytes_ = 0;
    return absl::OkStatus();
  }

  Database& copy_;
  Transaction batch_;
  size_t batch_bytes_ = 0;
  // By the hash of each key, which takes a fraction of its memory.
  absl::flat_hash_map<size_t, uint64_t> sequences_;
};

}  // namespace

absl::Status Salvage(const fs::path& damaged, const fs::path& scratch, Database& copy) {
  std::error_code error;
  const absl::Cleanup discard = [&] { fs::remove_all(scratch, error); };
  fs::create_directories(scratch, error);
  if (error) return absl::ErrnoToStatus(error.value(), "cannot create " + scratch.native());
  for (const fs::path& log : FilesIn(damaged, ".log")) {
    fs::copy_file(log, scratch / log.filename(), error);
  }
  // This turns the sound records of logs into tables. It would drop a table for one bad block.
  rocksdb::RepairDB(scratch, MakeOptions(nullptr)).PermitUncheckedError();
  Copier copier(&copy);
  for (const fs::path& folder : {damaged, scratch}) {
    for (const fs::path& table : FilesIn(folder, ".sst")) RETURN_IF_ERROR(copier.AddTable(table));
  }
  return absl::OkStatus();
}

}  // namespace codelore::storage
