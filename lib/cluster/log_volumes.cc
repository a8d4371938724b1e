#include "lib/cluster/log_volumes.h"

#include <atomic>
#include <optional>
#include <string>
#include <utility>

#include "absl/log/log.h"
#include "absl/random/random.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/cluster/files.h"
#include "lib/cluster/keeper.h"
#include "lib/cluster/recovery.h"
#include "lib/hash/hash.h"
#include "proto/stored/storage.pb.h"

namespace codelore::cluster {
namespace {

constexpr int kStepsPerInterval = 10;

// Calls `attempt` until it gives a result that is not likely to change.
absl::Status Persist(const std::function<bool()>& stopping,
                     absl::FunctionRef<absl::Status()> attempt) {
  while (!stopping()) {
    absl::Status status = attempt();
    if (!absl::IsUnavailable(status) && !absl::IsDeadlineExceeded(status)) return status;
    LOG_EVERY_N_SEC(WARNING, 5) << "Not ready: " << status.message();
    absl::SleepFor(absl::Milliseconds(200));
  }
  return absl::CancelledError("stopped before it had caught up");
}

absl::Status CheckCaughtUp(KafkaJournal& journal, std::string_view name) {
  const KafkaJournal::Standing standing = journal.CatchUp(absl::Seconds(1));
  if (!standing.stopped.ok()) return absl::OkStatus();
  RETURN_IF_ERROR(standing.end.status());
  if (standing.position >= *standing.end) return absl::OkStatus();
  return absl::UnavailableError(
      absl::StrCat(name, " is ", *standing.end - standing.position, " messages behind its log"));
}

std::string FolderName(const Log& log, int partition) {
  return absl::StrCat(log.name, "-", partition);
}

}  // namespace

struct LogVolumes::Held {
  Checkpoints checkpoints;
  std::unique_ptr<storage::Database> database;
  std::unique_ptr<KafkaJournal> journal;
  std::optional<Keeper> keeper;
};

absl::StatusOr<std::shared_ptr<LogVolumes>> LogVolumes::Open(std::shared_ptr<Kafka> kafka,
                                                             const LogVolumesOptions& options) {
  RETURN_IF_ERROR(s3::Bucket::At(options.bucket).status());
  absl::StatusOr<Log> log;
  RETURN_IF_ERROR(
      Persist(options.stopping, [&] { return (log = Log::Open(kafka, options.log)).status(); }));
  if (options.placement.shards > log->partitions) {
    return absl::InvalidArgumentError(absl::StrCat("there cannot be more shards than the ",
                                                   log->partitions, " partitions of ", log->topic));
  }
  std::shared_ptr<LogVolumes> volumes(new LogVolumes(*std::move(log), options.placement));
  s3::BucketOptions bucket = options.bucket;
  const auto opening = std::make_shared<std::atomic<bool>>(true);
  bucket.check_alive = [opening, stopping = options.stopping, closing = &volumes->closing_] {
    const bool stops = *opening ? stopping() : closing->HasBeenNotified();
    return stops ? absl::CancelledError("the process is stopping") : absl::OkStatus();
  };
  volumes->bucket_ = std::make_unique<s3::Bucket>(*s3::Bucket::At(std::move(bucket)));

  for (int partition = 0; partition < volumes->log_.partitions; ++partition) {
    if (!options.placement.Holds(partition)) continue;
    RETURN_IF_ERROR(Persist(options.stopping, [&] { return volumes->Hold(partition, options); }));
  }
  for (const auto& [partition, held] : volumes->held_) {
    const std::string name = FolderName(volumes->log_, partition);
    RETURN_IF_ERROR(Persist(options.stopping, [&] { return CheckCaughtUp(*held->journal, name); }));
  }
  RETURN_IF_ERROR(volumes->RemoveOtherFolders(options.folder));
  *opening = false;
  volumes->keeper_ = std::thread(&LogVolumes::Keep, volumes.get());
  return volumes;
}

LogVolumes::LogVolumes(Log log, const Placement& placement)
    : log_(std::move(log)),
      placement_(placement),
      writer_(absl::Uniform<uint64_t>(absl::BitGen()) | uint64_t{1} << 63) {}

LogVolumes::~LogVolumes() {
  closing_.Notify();
  if (keeper_.joinable()) keeper_.join();
  // Each takes a moment to stop reading, so they do it side by side.
  std::vector<std::jthread> closers;
  closers.reserve(held_.size());
  for (auto& [partition, held] : held_) closers.emplace_back([&owned = held] { owned.reset(); });
}

absl::Status LogVolumes::Hold(int partition, const LogVolumesOptions& options) {
  const std::string name = FolderName(log_, partition);
  auto held = std::make_unique<Held>(Checkpoints(bucket_.get(), log_.name, partition));
  ASSIGN_OR_RETURN(held->database,
                   Recover(log_, partition, held->checkpoints, options.folder / name));
  ASSIGN_OR_RETURN(held->journal,
                   KafkaJournal::Start(&log_, partition, held->database.get(), options.call_id));
  held->keeper.emplace(Keeper::Parts{&log_, partition, placement_.Leads(partition),
                                     held->database.get(), held->journal.get(), &held->checkpoints,
                                     options.folder / (name + ".saving")});
  held_[partition] = std::move(held);
  return absl::OkStatus();
}

absl::Status LogVolumes::RemoveOtherFolders(const std::filesystem::path& folder) const {
  for (int partition = 0; partition < log_.partitions; ++partition) {
    const std::string name = FolderName(log_, partition);
    for (const std::string_view draft : {".loading", ".old", ".saving", ".saving.tmp"}) {
      RETURN_IF_ERROR(RemoveFolder(folder / absl::StrCat(name, draft)));
    }
    if (held_.contains(partition) || !BelongsTo(log_, folder / name)) continue;
    LOG(INFO) << "Removing " << name << ", which another shard has now";
    // Under another name, so that a crash leaves no half of a database.
    const std::filesystem::path old = folder / (name + ".old");
    RETURN_IF_ERROR(ReplaceFolder(old, folder / name));
    RETURN_IF_ERROR(RemoveFolder(old));
  }
  return absl::OkStatus();
}

void LogVolumes::Keep() {
  while (!closing_.WaitForNotificationWithTimeout(log_.checkpoint_interval / kStepsPerInterval)) {
    for (const auto& [partition, held] : held_) {
      if (!closing_.HasBeenNotified()) held->keeper->Step();
    }
  }
}

storage::Volume LogVolumes::VolumeOf(int partition, const Held& held) const {
  return {held.database.get(), held.journal.get(), placement_.Leads(partition), writer_};
}

absl::StatusOr<storage::Volume> LogVolumes::Of(std::string_view repository) {
  const auto found = held_.find(log_.PartitionOf(repository));
  if (found == held_.end()) return absl::UnavailableError("another shard has this repository");
  return VolumeOf(found->first, *found->second);
}

std::vector<storage::Volume> LogVolumes::All() {
  std::vector<storage::Volume> volumes;
  volumes.reserve(held_.size());
  for (const auto& [partition, held] : held_) volumes.push_back(VolumeOf(partition, *held));
  return volumes;
}

void LogVolumes::Watch(const storage::CommitHook& hook) {
  for (const auto& [partition, held] : held_) held->journal->Watch(hook);
}

std::vector<int> LogVolumes::partitions() const {
  std::vector<int> partitions;
  partitions.reserve(held_.size());
  for (const auto& [partition, held] : held_) partitions.push_back(partition);
  return partitions;
}

KafkaJournal* LogVolumes::journal(int partition) const {
  const auto found = held_.find(partition);
  return found == held_.end() ? nullptr : found->second->journal.get();
}

absl::StatusOr<LogVolumes::Digest> LogVolumes::DigestOf(int partition) const {
  const storage::Key applied = storage::Replica::AppliedKey();
  const storage::Key purge = storage::PurgeKey();
  const auto& repository_of = log_.schema.repository_of;
  Digest digest;
  // One scan sees one state, so the position is that of the rest.
  RETURN_IF_ERROR(held_.at(partition)->database->Scan({}, [&](auto key, auto value) {
    const bool is_local = key.starts_with(storage::kOwnKeys) ? key == purge.bytes()
                                                             : repository_of && !repository_of(key);
    if (!is_local) digest.hash = MixHashes(digest.hash, Hash64(value, Hash64(key)));
    if (stored::AppliedRecord last; key == applied.bytes() && last.ParseFromString(value)) {
      digest.position = last.position();
    }
    return true;
  }));
  return digest;
}

}  // namespace codelore::cluster
