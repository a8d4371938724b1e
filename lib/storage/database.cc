#include "lib/storage/database.h"

#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "lib/files/folder_size.h"
#include "lib/metrics/metrics.h"
#include "lib/storage/engine.h"
#include "lib/storage/format_stamp.h"
#include "lib/storage/rocks.h"
#include "rocksdb/db.h"
#include "rocksdb/utilities/checkpoint.h"

namespace codelore::storage {
namespace {

using enum Engine::Use;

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

// 0 while the database is being rebuilt.
uint64_t PropertyOf(Engine& engine, const std::string& name) {
  std::string text;
  const auto read = [&](rocksdb::DB& db) {
    db.GetProperty(name, &text);
    return rocksdb::Status::OK();
  };
  uint64_t value = 0;
  return engine.Run(kGlance, read).ok() && absl::SimpleAtoi(text, &value) ? value : 0;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> Database::Open(const std::filesystem::path& folder,
                                                         const DatabaseOptions& options) {
  OpenDatabases& open = OpenDatabases::Get();
  const absl::ReaderMutexLock changing(open.changing);
  ASSIGN_OR_RETURN(auto engine, Engine::Open(folder, options));
  std::unique_ptr<Database> database(new Database(std::move(engine)));
  database->is_listed_ = !options.read_only;
  const absl::MutexLock lock(open.mutex);
  if (database->is_listed_) open.all.insert(database.get());
  return database;
}

Database::Database(std::unique_ptr<Engine> engine) : engine_(std::move(engine)) {}

Database::~Database() {
  if (!is_listed_) return;
  OpenDatabases& open = OpenDatabases::Get();
  const absl::ReaderMutexLock changing(open.changing);
  {
    const absl::MutexLock lock(open.mutex);
    open.all.erase(this);
  }
  engine_.reset();
}

absl::StatusOr<std::optional<std::string>> Database::Get(std::string_view key) const {
  std::optional<std::string> value;
  RETURN_IF_ERROR(engine_->Run(kRead, [&](rocksdb::DB& db) {
    rocksdb::Status status = db.Get(rocksdb::ReadOptions(), key, &value.emplace());
    if (!status.IsNotFound()) return status;
    value.reset();
    return rocksdb::Status::OK();
  }));
  return value;
}

absl::Status Database::Scan(const KeyRange& range, Visitor visit) const {
  const rocksdb::Slice end(range.end);
  rocksdb::ReadOptions options;
  if (!end.empty()) options.iterate_upper_bound = &end;
  return engine_->Run(kRead, [&](rocksdb::DB& db) {
    const std::unique_ptr<rocksdb::Iterator> cursor(db.NewIterator(options));
    for (cursor->Seek(range.begin); cursor->Valid(); cursor->Next()) {
      if (!visit(cursor->key().ToStringView(), cursor->value().ToStringView())) break;
    }
    return cursor->status();
  });
}

absl::Status Database::NoteDamage(absl::Status status) const { return engine_->NoteDamage(status); }

uint64_t Database::rebuilds() const { return engine_->rebuilds(); }

void Database::WatchRebuilds(std::function<void()> forget) {
  engine_->WatchRebuilds(std::move(forget));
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
    RETURN_IF_ERROR(Convert(value ? batch.Put(key, *value) : batch.Delete(key), engine_->folder()));
  }
  rocksdb::WriteOptions options;
  options.sync = durability == Durability::kSynced;
  return engine_->Run(kChange, [&](rocksdb::DB& db) {
    // Afterwards the latest write may be another thread's, and not yet synced.
    const uint64_t at_least = db.GetLatestSequenceNumber() + batch.Count();
    rocksdb::Status status = db.Write(options, &batch);
    // After a full disk RocksDB refuses all writes until it is resumed.
    if (status.IsNoSpace() && db.Resume().ok()) status = db.Write(options, &batch);
    if (status.ok() && options.sync) engine_->mark().Advance({.sequence = at_least});
    return status;
  });
}

absl::Status Database::StartFlush() {
  rocksdb::FlushOptions options;
  options.wait = false;
  options.allow_write_stall = true;
  return engine_->Run(kChange, [&](rocksdb::DB& db) { return db.Flush(options); });
}

absl::Status Database::Compact(const KeyRange& range) {
  const rocksdb::Slice begin(range.begin);
  const rocksdb::Slice end(range.end);
  rocksdb::CompactRangeOptions options;
  options.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForceOptimized;
  return engine_->Run(kChange, [&](rocksdb::DB& db) {
    return db.CompactRange(options, &begin, end.empty() ? nullptr : &end);
  });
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
  RETURN_IF_ERROR(engine_->Run(kChange, [&](rocksdb::DB& db) {
    rocksdb::Checkpoint* maker = nullptr;
    const rocksdb::Status made = rocksdb::Checkpoint::Create(&db, &maker);
    const std::unique_ptr<rocksdb::Checkpoint> owner(maker);
    return made.ok() ? maker->CreateCheckpoint(destination) : made;
  }));
  return CheckOrStampFormat(destination, engine_->options().format_version);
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
      if (std::filesystem::equivalent(database->engine_->folder(), folder, error)) found = database;
    }
  }
  if (found != nullptr) {
    RETURN_IF_ERROR(found->Verify());
    return found->Checkpoint(destination);
  }
  if (!HoldsDatabase(folder)) {
    return absl::NotFoundError(absl::StrCat("there is no database in ", folder.string()));
  }
  // Without a stamp to read, opening reports the damage.
  const int version = ReadFormat(folder).value_or(0);
  ASSIGN_OR_RETURN(auto engine,
                   Engine::Open(folder, {.format_version = version, .irreplaceable = true}));
  return Database(std::move(engine)).Checkpoint(destination);
}

absl::Status Database::Verify() const {
  return engine_->Run(kRead, [](rocksdb::DB& db) { return db.VerifyChecksum(); });
}

void Database::PublishMetrics() {
  using Properties = rocksdb::DB::Properties;
  OpenDatabases& open = OpenDatabases::Get();
  const absl::MutexLock lock(open.mutex);
  for (const Database* database : open.all) {
    Engine& engine = *database->engine_;
    const auto set = [&](std::string_view name, const std::string& help, uint64_t value) {
      metrics::Gauge(absl::StrCat("codelore_rocksdb_", name), help,
                     {{"database", engine.folder().filename()}})
          .Set(value);
    };
    set("disk_bytes", "Size of the database's files.", database->DiskBytes());
    set("memory_bytes", "Memory of write buffers, table readers and the block cache.",
        database->MemoryBytes());
    set("pending_compaction_bytes", "Bytes that compaction has yet to rewrite.",
        PropertyOf(engine, Properties::kEstimatePendingCompactionBytes));
    set("level0_files", "Tables in level 0. Writes slow down at 40.",
        PropertyOf(engine, Properties::kNumFilesAtLevelPrefix + "0"));
    set("write_stopped", "1 while writes wait for compaction.",
        PropertyOf(engine, Properties::kIsWriteStopped));
  }
}

uint64_t Database::DiskBytes() const { return FolderBytes(engine_->folder()); }

uint64_t Database::MemoryBytes() const {
  uint64_t total = 0;
  for (const std::string& property : {rocksdb::DB::Properties::kSizeAllMemTables,
                                      rocksdb::DB::Properties::kEstimateTableReadersMem,
                                      rocksdb::DB::Properties::kBlockCacheUsage}) {
    total += PropertyOf(*engine_, property);
  }
  return total;
}

}  // namespace codelore::storage
