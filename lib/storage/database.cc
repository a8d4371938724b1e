#include "lib/storage/database.h"

#include <cstdarg>
#include <cstdio>
#include <map>
#include <set>
#include <system_error>
#include <utility>

#include "absl/log/log.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "lib/metrics/metrics.h"
#include "lib/storage/format_stamp.h"
#include "rocksdb/cache.h"
#include "rocksdb/db.h"
#include "rocksdb/filter_policy.h"
#include "rocksdb/table.h"
#include "rocksdb/utilities/checkpoint.h"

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

// The databases that the process has open.
struct OpenDatabases {
  static OpenDatabases& Get() {
    static auto* const open = new OpenDatabases;
    return *open;
  }

  // Shared while one opens or closes, and exclusive while one is sought by its folder and used.
  absl::Mutex changing ABSL_ACQUIRED_BEFORE(mutex);
  absl::Mutex mutex;
  std::set<Database*> all ABSL_GUARDED_BY(mutex);
};

absl::Status WriteCheckpoint(rocksdb::DB& db, const std::filesystem::path& folder,
                             const std::filesystem::path& destination) {
  ASSIGN_OR_RETURN(const int version, ReadFormat(folder));
  rocksdb::Checkpoint* maker = nullptr;
  RETURN_IF_ERROR(Convert(rocksdb::Checkpoint::Create(&db, &maker), folder));
  const std::unique_ptr<rocksdb::Checkpoint> owner(maker);
  RETURN_IF_ERROR(Convert(maker->CreateCheckpoint(destination), destination));
  return CheckOrStampFormat(destination, version);
}

uint64_t PropertyOf(rocksdb::DB& db, const std::string& name) {
  uint64_t value = 0;
  return db.GetIntProperty(name, &value) ? value : 0;
}

uint64_t Level0Files(rocksdb::DB& db) {
  std::string text;
  uint64_t files = 0;
  db.GetProperty(rocksdb::DB::Properties::kNumFilesAtLevelPrefix + "0", &text);
  return absl::SimpleAtoi(text, &files) ? files : 0;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> Database::Open(const std::filesystem::path& folder,
                                                         const DatabaseOptions& options) {
  RETURN_IF_ERROR(CheckOrStampFormat(folder, options.format_version));
  std::unique_ptr<rocksdb::DB> db;
  OpenDatabases& open = OpenDatabases::Get();
  const absl::ReaderMutexLock changing(open.changing);
  const rocksdb::Options chosen = MakeOptions(options.env);
  RETURN_IF_ERROR(Convert(options.read_only ? rocksdb::DB::OpenForReadOnly(chosen, folder, &db)
                                            : rocksdb::DB::Open(chosen, folder, &db),
                          folder));
  std::unique_ptr<Database> database(new Database(folder, std::move(db)));
  const absl::MutexLock lock(open.mutex);
  if (!options.read_only) open.all.insert(database.get());
  return database;
}

Database::Database(std::filesystem::path folder, std::unique_ptr<rocksdb::DB> db)
    : folder_(std::move(folder)), db_(std::move(db)) {}

Database::~Database() {
  OpenDatabases& open = OpenDatabases::Get();
  const absl::ReaderMutexLock changing(open.changing);
  {
    const absl::MutexLock lock(open.mutex);
    if (open.all.erase(this) == 0) return;
  }
  // A flush that was cut short would have to be redone by the next Open.
  rocksdb::WaitForCompactOptions wait;
  wait.timeout = std::chrono::seconds(1);
  db_->WaitForCompact(wait).PermitUncheckedError();
  db_.reset();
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
  if (!transaction.changes().contains(PurgeKey().bytes()))
    return WriteBatch(transaction, durability);
  const absl::MutexLock lock(purge_key_mutex_);
  ++purges_asked_;
  return WriteBatch(transaction, durability);
}

absl::Status Database::WriteBatch(const Transaction& transaction, Durability durability) {
  rocksdb::WriteBatch batch;
  for (const auto& [key, value] : transaction.changes()) {
    RETURN_IF_ERROR(Convert(value ? batch.Put(key, *value) : batch.Delete(key), folder_));
  }
  rocksdb::WriteOptions options;
  options.sync = durability == Durability::kSynced;
  rocksdb::Status status = db_->Write(options, &batch);
  // After a full disk RocksDB refuses all writes until it is resumed.
  if (status.IsNoSpace() && db_->Resume().ok()) status = db_->Write(options, &batch);
  return Convert(status, folder_);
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

absl::Status Database::PurgeIfAsked() {
  const absl::MutexLock purging(purging_);
  uint64_t served = 0;
  {
    const absl::MutexLock lock(purge_key_mutex_);
    ASSIGN_OR_RETURN(const bool asked, Has(PurgeKey()));
    if (!asked) return absl::OkStatus();
    served = purges_asked_;
  }
  // Compaction flushes, which retires the write-ahead log, and then rewrites every table.
  RETURN_IF_ERROR(Compact({}));
  const absl::MutexLock lock(purge_key_mutex_);
  if (purges_asked_ != served) return absl::OkStatus();
  Transaction done(this);
  done.Delete(PurgeKey());
  return WriteBatch(done, Durability::kSynced);
}

absl::Status Database::Checkpoint(const std::filesystem::path& destination) {
  return WriteCheckpoint(*db_, folder_, destination);
}

absl::Status Database::CheckpointFolder(const std::filesystem::path& folder,
                                        const std::filesystem::path& destination) {
  OpenDatabases& open = OpenDatabases::Get();
  const absl::MutexLock changing(open.changing);
  Database* found = nullptr;
  std::error_code error;
  {
    const absl::MutexLock lock(open.mutex);
    for (Database* database : open.all) {
      if (std::filesystem::equivalent(database->folder_, folder, error)) found = database;
    }
  }
  if (found != nullptr) return found->Checkpoint(destination);
  if (!std::filesystem::exists(folder / "CURRENT", error) && !error) {
    return absl::NotFoundError(absl::StrCat("there is no database in ", folder.string()));
  }
  std::unique_ptr<rocksdb::DB> db;
  RETURN_IF_ERROR(Convert(rocksdb::DB::Open(MakeOptions(nullptr), folder, &db), folder));
  return WriteCheckpoint(*db, folder, destination);
}

absl::Status Database::Verify() const { return Convert(db_->VerifyChecksum(), folder_); }

void Database::PublishMetrics() {
  using Properties = rocksdb::DB::Properties;
  OpenDatabases& open = OpenDatabases::Get();
  const absl::MutexLock lock(open.mutex);
  for (const Database* database : open.all) {
    rocksdb::DB& db = *database->db_;
    const auto set = [&](std::string_view name, const std::string& help, uint64_t value) {
      metrics::Gauge(absl::StrCat("codelore_rocksdb_", name), help,
                     {{"database", database->folder_.filename()}})
          .Set(value);
    };
    set("disk_bytes", "Size of the database's files.", database->DiskBytes());
    set("memory_bytes", "Memory of write buffers, table readers and the block cache.",
        database->MemoryBytes());
    set("pending_compaction_bytes", "Bytes that compaction has yet to rewrite.",
        PropertyOf(db, Properties::kEstimatePendingCompactionBytes));
    set("level0_files", "Tables in level 0. Writes slow down at 40.", Level0Files(db));
    set("write_stopped", "1 while writes wait for compaction.",
        PropertyOf(db, Properties::kIsWriteStopped));
  }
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
    total += PropertyOf(*db_, property);
  }
  return total;
}

}  // namespace codelore::storage
