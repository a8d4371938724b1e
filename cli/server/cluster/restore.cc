#include "lib/cluster/restore.h"

#include <cstdlib>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "cli/host/data_folder.h"
#include "cli/server/cluster/parts.h"

namespace codelore::cli {
namespace {

// With the catalog last, so that a repository is listed only once its data is there.
absl::StatusOr<std::vector<cluster::Log>> OpenEmptyLogs(const ClusterOptions& options) {
  RETURN_IF_ERROR(CheckOptions(options));
  ASSIGN_OR_RETURN(const kafka::Config config, KafkaConfigOf(options));
  ASSIGN_OR_RETURN(const auto kafka, cluster::Kafka::Connect(config));
  std::vector<cluster::Log> logs;
  for (const std::string_view name : {kKnowledgeLog, kGraphLog, kCatalogLog}) {
    ASSIGN_OR_RETURN(cluster::Log log, cluster::Log::Open(kafka, LogOptionsOf(name, options)));
    // A cluster that runs may have tokens and an audit log by now, which stay.
    if (name != kCatalogLog) RETURN_IF_ERROR(cluster::CheckEmpty(log));
    logs.push_back(std::move(log));
  }
  return logs;
}

}  // namespace

absl::Status RestoreIntoCluster(const std::filesystem::path& backup,
                                const ClusterOptions& options) {
  ASSIGN_OR_RETURN(const std::vector<cluster::Log> logs, OpenEmptyLogs(options));
  for (const cluster::Log& log : logs) {
    const char* name = kCatalogName;
    if (log.name != kCatalogLog) name = log.name == kGraphLog ? kStoreName : kKnowledgeName;
    if (std::error_code error; !std::filesystem::exists(backup / name, error) && !error) continue;
    RETURN_IF_ERROR(cluster::RestoreDatabase(log, backup / name));
  }
  return absl::OkStatus();
}

absl::Status RestoreFromCheckpoints(const std::string& url, const ClusterOptions& options) {
  ASSIGN_OR_RETURN(const s3::Bucket bucket, s3::Bucket::At(BucketOptionsOf(url, options)));
  ASSIGN_OR_RETURN(const std::vector<cluster::Log> logs, OpenEmptyLogs(options));
  std::error_code error;
  std::string folder = std::filesystem::temp_directory_path(error) / "codelore-restore-XXXXXX";
  if (error || mkdtemp(folder.data()) == nullptr) {
    return absl::FailedPreconditionError("cannot make a temporary folder; set TMPDIR");
  }
  const absl::Cleanup remove_folder = [&] { std::filesystem::remove_all(folder, error); };
  int restored = 0;
  for (const cluster::Log& log : logs) {
    ASSIGN_OR_RETURN(const int count,
                     cluster::RestoreCheckpoints(log, bucket, folder + "/partition"));
    restored += count;
  }
  return restored > 0 ? absl::OkStatus()
                      : absl::NotFoundError(absl::StrCat(url, " has no checkpoints"));
}

}  // namespace codelore::cli
