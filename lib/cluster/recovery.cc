#include "lib/cluster/recovery.h"

#include <ranges>
#include <string>
#include <utility>

#include "absl/log/log.h"
#include "absl/strings/str_cat.h"
#include "lib/cluster/files.h"

namespace codelore::cluster {
namespace {

using Extent = kafka::Admin::Extent;

// The file with the id of the log. It is there before the folder has its name.
constexpr std::string_view kLogIdFile = "TOPIC";

absl::StatusOr<Extent> ExtentOf(const Log& log, int partition) {
  return log.kafka->admin->ExtentOf(log.topic, partition, absl::Seconds(5));
}

absl::Status AheadOfLog(std::string_view what, uint64_t position, const Log& log, Extent extent) {
  return absl::FailedPreconditionError(absl::StrCat(what, " is at offset ", position, ", but ",
                                                    log.topic, " ends at ", extent.end,
                                                    ": Kafka has lost writes"));
}

// Null if the folder must be filled anew.
absl::StatusOr<std::unique_ptr<storage::Database>> Reopen(const Log& log, int partition,
                                                          const std::filesystem::path& folder) {
  const absl::StatusOr<std::string> id = ReadWhole(folder / kLogIdFile);
  if (absl::IsNotFound(id.status())) return nullptr;
  RETURN_IF_ERROR(id.status());
  if (*id != log.id) {
    return absl::FailedPreconditionError(
        absl::StrCat("the data in ", folder.string(), " is of another log: ", log.topic,
                     " was made anew or gained partitions, or the folder is another cluster's"));
  }
  auto database = storage::Database::Open(folder, {log.schema.format_version});
  const auto last = database.ok() ? LastRecordOf(**database) : database.status();
  if (absl::IsDataLoss(last.status())) {
    LOG(WARNING) << "Loading anew: " << last.status().message();
    return nullptr;
  }
  if (absl::IsUnavailable(last.status()))
    return absl::FailedPreconditionError(last.status().message());
  RETURN_IF_ERROR(last.status());
  ASSIGN_OR_RETURN(const Extent extent, ExtentOf(log, partition));
  if (std::cmp_greater(last->position, extent.end)) {
    return AheadOfLog(folder.string(), last->position, log, extent);
  }
  if (std::cmp_less(last->position, extent.first)) return nullptr;
  return database;
}

absl::Status Fill(const Log& log, int partition, const Checkpoints& checkpoints,
                  const std::filesystem::path& folder) {
  ASSIGN_OR_RETURN(const Checkpoints::Listing listing, checkpoints.List(log.id));
  ASSIGN_OR_RETURN(const Extent extent, ExtentOf(log, partition));
  std::string damage;
  for (const Checkpoints::Name& name : std::views::reverse(listing.checkpoints)) {
    const uint64_t position = name.last_record.position;
    if (std::cmp_greater(position, extent.end)) return AheadOfLog(name.key, position, log, extent);
    if (std::cmp_less(position, extent.first)) break;
    LOG(INFO) << "Loading the checkpoint " << name.key;
    absl::Status loaded = checkpoints.Load(name, folder);
    if (!absl::IsDataLoss(loaded) && !absl::IsNotFound(loaded)) return loaded;
    LOG(WARNING) << "Cannot load " << name.key << ": " << loaded.message();
    absl::StrAppend(&damage, "; ", loaded.message());
  }
  if (extent.first == 0) return MakeEmptyFolder(folder);
  ASSIGN_OR_RETURN(const Checkpoints::Listing now, checkpoints.List(log.id));
  if (!now.checkpoints.empty() && (listing.checkpoints.empty() ||
                                   now.checkpoints.back().key != listing.checkpoints.back().key)) {
    return absl::UnavailableError("a newer checkpoint took the place of the one being loaded");
  }
  return absl::DataLossError(absl::StrCat(log.topic, " partition ", partition, " starts at offset ",
                                          extent.first, ", and no checkpoint reaches that far",
                                          damage));
}

}  // namespace

absl::StatusOr<std::unique_ptr<storage::Database>> Recover(const Log& log, int partition,
                                                           const Checkpoints& checkpoints,
                                                           const std::filesystem::path& folder) {
  ASSIGN_OR_RETURN(auto database, Reopen(log, partition, folder));
  if (database != nullptr) return database;
  const std::filesystem::path draft = absl::StrCat(folder.string(), ".loading");
  RETURN_IF_ERROR(Fill(log, partition, checkpoints, draft));
  RETURN_IF_ERROR(WriteSynced(draft / kLogIdFile, log.id));
  RETURN_IF_ERROR(ReplaceFolder(folder, draft));
  ASSIGN_OR_RETURN(database, Reopen(log, partition, folder));
  if (database != nullptr) return database;
  return absl::UnavailableError("the log was trimmed while its checkpoint was being loaded");
}

bool BelongsTo(const Log& log, const std::filesystem::path& folder) {
  return ReadWhole(folder / kLogIdFile).value_or("") == log.id;
}

}  // namespace codelore::cluster
