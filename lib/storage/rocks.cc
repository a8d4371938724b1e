#include "lib/storage/rocks.h"

#include <cstdarg>
#include <cstdio>
#include <memory>
#include <string>

#include "absl/log/log.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "rocksdb/cache.h"
#include "rocksdb/env.h"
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

}  // namespace

rocksdb::Options MakeOptions(rocksdb::Env* env) {
  rocksdb::BlockBasedTableOptions table;
  table.block_cache = rocksdb::NewLRUCache(kBlockCacheBytes, /*num_shard_bits=*/2);
  table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));

  rocksdb::Options options;
  if (env != nullptr) options.env = env;
  options.create_if_missing = true;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  // Large values arrive compressed. A negative level makes LZ4 pass over those in longer strides.
  options.compression = rocksdb::kLZ4Compression;
  options.compression_opts.level = -16;
  options.write_buffer_size = kWriteBufferBytes;
  options.max_write_buffer_number = 3;
  // With a filter each, a dozen tables cost reads little, and a first index is seldom rewritten.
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
  if (status.IsCorruption()) return absl::DataLossError(detail);
  // RocksDB has no codes for the following.
  if (absl::StrContains(detail, "While pread") && absl::StrContains(detail, "Input/output error")) {
    return absl::DataLossError(detail);
  }
  if (absl::StrContains(detail, "While lock file") || absl::StrContains(detail, "lock hold by")) {
    return error(absl::StatusCode::kUnavailable, "is in use by another process");
  }
  if (absl::StrContains(detail, "Permission denied") || absl::StrContains(detail, "Read-only")) {
    return error(absl::StatusCode::kPermissionDenied, "is not writable");
  }
  return error(absl::StatusCode::kInternal, "failed");
}

}  // namespace codelore::storage
