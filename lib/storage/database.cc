#include "lib/storage/database.h"

#include <cstdarg>
#include <cstdio>
#include <system_error>
#include <utility>

#include "absl/log/log.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "lib/storage/format_stamp.h"
#include "rocksdb/cache.h"
#include "rocksdb/db.h"
#include "rocksdb/filter_policy.h"
#include "rocksdb/table.h"

namespace codelore::storage {
namespace {

constexpr size_t kWriteBufferBytes = 8 << 20;
constexpr size_t kBlockCacheBytes = 4 << 20;

// Passes errors on to the process's log. RocksDB's own LOG files would outweigh a small index.
class ErrorLogger : public rocksdb::Logger {
 public:
  ErrorLogger() : Logger(rocksdb::ERROR_LEVEL) {}

  using Logger::Logv;
  void LogHeader(const char*, va_list) override {}
  void Logv(const char* format, va_list arguments) override {
    char line[1024];
    std::vsnprintf(line, sizeof line, format, arguments);
    LOG(ERROR) << "RocksDB: " << line;
  }
};

rocksdb::Options MakeOptions(rocksdb::Env* env) {
  rocksdb::BlockBasedTableOptions table;
  table.block_cache = rocksdb::NewLRUCache(kBlockCacheBytes, /*num_shard_bits=*/2);
  table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));

  rocksdb::Options options;
  if (env != nullptr) options.env = env;
  options.create_if_missing = true;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  // Large values arrive compressed, and LZ4 passes over those quickly.
  options.compression = rocksdb::kLZ4Compression;
  options.write_buffer_size = kWriteBufferBytes;
  options.max_write_buffer_number = 3;
  // With a filter each, a dozen tables cost reads little, and a first index is not written twice.
  options.level0_file_num_compaction_trigger = 12;
  options.level0_slowdown_writes_trigger = 40;
  options.level0_stop_writes_trigger = 60;
  // Preallocated logs would take more disk than a small repository's index.
  options.allow_fallocate = false;
  options.max_manifest_file_size = 1 << 20;
  options.max_file_opening_threads = 1;
  options.skip_stats_update_on_db_open = true;
  options.stats_dump_period_sec = 0;
  options.stats_persist_period_sec = 0;
  options.info_log = std::make_shared<ErrorLogger>();
  return options;
}

absl::Status Convert(const rocksdb::Status& status, const std::filesystem::path& folder) {
  if (status.ok()) return absl::OkStatus();
  const std::string detail = status.ToString();
  const auto error = [&](absl::StatusCode code, std::string_view what) {
    return absl::Status(
        code, absl::StrCat("the database in ", folder.string(), " ", what, " (", detail, ")"));
  };
  if (status.IsNoSpace()) return error(absl::StatusCode::kResourceExhausted, "is on a full disk");
  if (status.IsCorruption()) return error(absl::StatusCode::kDataLoss, "is damaged");
  // RocksDB has no codes for the following.
  if (absl::StrContains(detail, "While lock file") || absl::StrContains(detail, "lock hold by")) {
    return error(absl::StatusCode::kUnavailable, "is in use by another process");
  }
  if (absl::StrContains(detail, "Permission denied") || absl::StrContains(detail, "Read-only")) {
    return error(absl::StatusCode::kPermissionDenied, "is not writable");
  }
  return error(absl::StatusCode::kInternal, "failed");
}

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> Database::Open(const std::filesystem::path& folder,
                                                         const DatabaseOptions& options) {
  RETURN_IF_ERROR(CheckOrStampFormat(folder, options.format_version));
  std::unique_ptr<rocksdb::DB> db;
  RETURN_IF_ERROR(Convert(rocksdb::DB::Open(MakeOptions(options.env), folder, &db), folder));
  return std::unique_ptr<Database>(new Database(folder, std::move(db)));
}

Database::Database(std::filesystem::path folder, std::unique_ptr<rocksdb::DB> db)
    : folder_(std::move(folder)), db_(std::move(db)) {}

Database::~Database() {
  // A flush that was cut short would have to be redone by the next Open.
  rocksdb::WaitForCompactOptions wait;
  wait.timeout = std::chrono::seconds(1);
  db_->WaitForCompact(wait).PermitUncheckedError();
}

absl::StatusOr<std::optional<std::string>> Database::Get(std::string_view key) const {
  std::string value;
  const rocksdb::Status status = db_->Get(rocksdb::ReadOptions(), key, &value);
  if (status.IsNotFound()) return std::nullopt;
  RETURN_IF_ERROR(Convert(status, folder_));
  return value;
}

absl::Status Database::Scan(const KeyRange& range, Visitor visit) const {
  const rocksdb::Slice end(range.end);
  rocksdb::ReadOptions options;
  if (!end.empty()) options.iterate_upper_bound = &end;
  const std::unique_ptr<rocksdb::Iterator> cursor(db_->NewIterator(options));
  for (cursor->Seek(range.begin); cursor->Valid(); cursor->Next()) {
    if (!visit(cursor->key().ToStringView(), cursor->value().ToStringView())) break;
  }
  return Convert(cursor->status(), folder_);
}

absl::Status Database::Write(const Transaction& transaction, Durability durability) {
  rocksdb::WriteBatch batch;
  for (const auto& [key, value] : transaction.changes()) {
    RETURN_IF_ERROR(Convert(value ? batch.Put(key, *value) : batch.Delete(key), folder_));
  }
  rocksdb::WriteOptions options;
  options.sync = durability == Durability::kSynced;
  return Convert(db_->Write(options, &batch), folder_);
}

absl::Status Database::StartFlush() {
  rocksdb::FlushOptions options;
  options.wait = false;
  options.allow_write_stall = true;
  return Convert(db_->Flush(options), folder_);
}

absl::Status Database::Compact(const KeyRange& range) {
  const rocksdb::Slice begin(range.begin);
  const rocksdb::Slice end(range.end);
  rocksdb::CompactRangeOptions options;
  options.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForceOptimized;
  return Convert(db_->CompactRange(options, &begin, end.empty() ? nullptr : &end), folder_);
}

uint64_t Database::DiskBytes() const {
  uint64_t total = 0;
  std::error_code error;
  for (std::filesystem::directory_iterator file(folder_, error), end; !error && file != end;
       file.increment(error)) {
    std::error_code vanished;
    const uint64_t size = file->file_size(vanished);
    if (!vanished) total += size;
  }
  return total;
}

uint64_t Database::MemoryBytes() const {
  uint64_t total = 0;
  for (const std::string& property : {rocksdb::DB::Properties::kSizeAllMemTables,
                                      rocksdb::DB::Properties::kEstimateTableReadersMem,
                                      rocksdb::DB::Properties::kBlockCacheUsage}) {
    uint64_t bytes = 0;
    if (db_->GetIntProperty(property, &bytes)) total += bytes;
  }
  return total;
}

}  // namespace codelore::storage
