#include "lib/cluster/restore.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/log/log.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "lib/cluster/checkpoints.h"
#include "lib/cluster/entries.h"
#include "lib/cluster/files.h"

namespace codelore::cluster {
namespace {

constexpr size_t kEntryBytes = 768 << 10;
constexpr size_t kBytesPerRow = 16;
constexpr absl::Duration kPatience = absl::Seconds(30);
constexpr int kAttempts = 4;

// Gathers rows into entries, each of one repository.
class RowWriter {
 public:
  RowWriter(const Log* log, storage::Micros earliest) : log_(*log), earliest_(earliest) {}

  absl::Status Add(std::string repository, std::string_view key, std::string_view value) {
    const size_t size = key.size() + value.size() + kBytesPerRow;
    if (repository != repository_ || bytes_ + size > kEntryBytes) RETURN_IF_ERROR(Flush());
    repository_ = std::move(repository);
    stored::LogEntry::Row& row = *entry_.mutable_rows()->add_rows();
    row.set_key(key);
    row.set_value(value);
    bytes_ += size;
    return absl::OkStatus();
  }

  absl::Status Flush() {
    if (!entry_.has_rows()) return absl::OkStatus();
    GiveNewId(entry_);
    entry_.set_schema(log_.schema.format_version);
    absl::Status sent = absl::UnavailableError("");
    for (int attempt = 0; attempt < kAttempts && absl::IsUnavailable(sent); ++attempt) {
      const storage::Micros time = std::max(earliest_, absl::ToUnixMicros(absl::Now()));
      ASSIGN_OR_RETURN(const std::vector<std::string> values, MessagesOf(entry_, time));
      const int partition = log_.PartitionOf(repository_);
      sent = log_.kafka->producer->Send(log_.topic, partition, values, kPatience).status();
    }
    entry_.Clear();
    bytes_ = 0;
    return sent;
  }

 private:
  const Log& log_;
  const storage::Micros earliest_;
  std::string repository_;
  stored::LogEntry entry_;
  size_t bytes_ = 0;
};

absl::Status LoadNewest(const Checkpoints& checkpoints, const Checkpoints::Listing& listing,
                        const std::filesystem::path& folder) {
  absl::Status loaded;
  for (const Checkpoints::Name& name : std::views::reverse(listing.checkpoints)) {
    loaded = checkpoints.Load(name, folder);
    if (!absl::IsDataLoss(loaded)) break;
    LOG(WARNING) << "Cannot load " << name.key << ": " << loaded.message();
  }
  return loaded;
}

}  // namespace

absl::Status CheckEmpty(const Log& log) {
  for (int partition = 0; partition < log.partitions; ++partition) {
    absl::StatusOr<kafka::Admin::Extent> extent = absl::UnavailableError("");
    // A new topic's brokers may not lead its partitions yet.
    for (const absl::Time end = absl::Now() + kPatience;
         absl::IsUnavailable(extent.status()) && absl::Now() < end;) {
      extent = log.kafka->admin->ExtentOf(log.topic, partition, absl::Seconds(5));
      if (!extent.ok()) absl::SleepFor(absl::Milliseconds(100));
    }
    RETURN_IF_ERROR(extent.status());
    if (extent->end == 0) continue;
    return absl::FailedPreconditionError(absl::StrCat(
        "the topic ", log.topic, " has data already; restore under a new --kafka-topic-prefix"));
  }
  return absl::OkStatus();
}

absl::Status RestoreDatabase(const Log& log, const std::filesystem::path& folder) {
  ASSIGN_OR_RETURN(const auto database,
                   storage::Database::Open(
                       folder, {.format_version = log.schema.format_version, .read_only = true}));
  ASSIGN_OR_RETURN(const storage::Receipt last, LastRecordOf(*database));
  RowWriter writer(&log, last.time);
  absl::Status written;
  RETURN_IF_ERROR(database->Scan({"", {storage::kOwnKeys}}, [&](auto key, auto value) {
    std::optional<std::string> repository = "";
    if (log.schema.repository_of) repository = log.schema.repository_of(key);
    if (repository) written = writer.Add(*std::move(repository), key, value);
    return written.ok();
  }));
  RETURN_IF_ERROR(written);
  return writer.Flush();
}

absl::StatusOr<int> RestoreCheckpoints(const Log& log, const s3::Bucket& bucket,
                                       const std::filesystem::path& scratch) {
  ASSIGN_OR_RETURN(const std::vector<s3::Object> objects, bucket.List(log.name + "/"));
  std::set<int> partitions;
  for (const s3::Object& object : objects) {
    const std::vector<std::string_view> path = absl::StrSplit(object.key, '/');
    if (int partition = 0; path.size() > 1 && absl::SimpleAtoi(path[1], &partition)) {
      partitions.insert(partition);
    }
  }
  const absl::Cleanup remove_scratch = [&] { RemoveFolder(scratch).IgnoreError(); };
  int restored = 0;
  for (const int partition : partitions) {
    const Checkpoints checkpoints(&bucket, log.name, partition);
    ASSIGN_OR_RETURN(const Checkpoints::Listing listing, checkpoints.List(/*log_id=*/""));
    if (listing.checkpoints.empty()) continue;
    RETURN_IF_ERROR(LoadNewest(checkpoints, listing, scratch));
    RETURN_IF_ERROR(RestoreDatabase(log, scratch));
    ++restored;
  }
  return restored;
}

}  // namespace codelore::cluster
