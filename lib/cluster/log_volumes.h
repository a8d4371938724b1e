// The partitions of one log that a process holds, each with its database, journal and checkpoints.
#ifndef CODELORE_LIB_CLUSTER_LOG_VOLUMES_H_
#define CODELORE_LIB_CLUSTER_LOG_VOLUMES_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string_view>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/notification.h"
#include "lib/cluster/kafka_journal.h"
#include "lib/cluster/log.h"
#include "lib/s3/bucket.h"
#include "lib/storage/volumes.h"

namespace codelore::cluster {

// Which partitions are whose. Process K is replica K / shards of shard K % shards, and shard S has
// the partitions that are S modulo `shards`. Its replicas lead those in turn.
struct Placement {
  bool Holds(int partition) const { return partition % shards == ordinal % shards; }
  bool Leads(int partition) const { return partition % (shards * replicas) == ordinal; }

  int shards = 1;
  int replicas = 1;
  int ordinal = 0;
};

struct LogVolumesOptions {
  LogOptions log;
  Placement placement;
  // Each partition gets a folder in it, such as "graph-3".
  std::filesystem::path folder;
  s3::BucketOptions bucket;
  CallIdSource call_id;
  // Asked while Open waits.
  std::function<bool()> stopping = [] { return false; };
};

class LogVolumes final : public storage::Volumes {
 public:
  // Returns once each partition has caught up or has stopped applying, and then deletes the folders
  // of those that it no longer holds. It waits out, and logs, failures that may pass. Fails like
  // Log::Open and Recover, and with CANCELLED once it is `stopping`.
  static absl::StatusOr<std::shared_ptr<LogVolumes>> Open(std::shared_ptr<Kafka> kafka,
                                                          const LogVolumesOptions& options);
  ~LogVolumes() override;

  absl::StatusOr<storage::Volume> Of(std::string_view repository) override;
  std::vector<storage::Volume> All() override;
  void Watch(const storage::CommitHook& hook) override;

  const Log& log() const { return log_; }
  const Placement& placement() const { return placement_; }
  std::vector<int> partitions() const;
  // Null if the partition is not held.
  KafkaJournal* journal(int partition) const;

  struct Digest {
    uint64_t position = 0;
    uint64_t hash = 0;
  };
  // Of all that the log has put in the database of a partition that is held.
  absl::StatusOr<Digest> DigestOf(int partition) const;

 private:
  struct Held;

  LogVolumes(Log log, const Placement& placement);

  absl::Status Hold(int partition, const LogVolumesOptions& options);
  absl::Status RemoveOtherFolders(const std::filesystem::path& folder) const;
  storage::Volume VolumeOf(int partition, const Held& held) const;
  void Keep();

  const Log log_;
  const Placement placement_;
  const uint64_t writer_;
  std::unique_ptr<s3::Bucket> bucket_;
  std::map<int, std::unique_ptr<Held>> held_;
  absl::Notification closing_;
  std::thread keeper_;
};

}  // namespace codelore::cluster

#endif  // CODELORE_LIB_CLUSTER_LOG_VOLUMES_H_
