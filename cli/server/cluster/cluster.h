// The cluster shape's parts, for `codelore serve` and `codelore restore`. docs/cluster.md describes
// the whole.
#ifndef CODELORE_CLI_SERVER_CLUSTER_CLUSTER_H_
#define CODELORE_CLI_SERVER_CLUSTER_CLUSTER_H_

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "lib/kafka/kafka.h"

namespace grpc {
class Channel;
class Service;
}  // namespace grpc

namespace codelore::storage {
struct Schema;
class Volumes;
}  // namespace codelore::storage

namespace codelore::cli {

// Each field is the flag of the same name.
struct ClusterOptions {
  std::string kafka_brokers;
  std::string kafka_topic_prefix = "codelore";
  // librdkafka's properties, for TLS and SASL.
  std::filesystem::path kafka_config_file;
  int kafka_replication_factor = 0;
  // Of topics that do not exist yet.
  int partitions = 12;

  int shards = 1;
  int replicas = 1;
  // From 0 to shards * replicas - 1. With -1, the number that ends the host's name, as in a
  // StatefulSet, or else 0.
  int ordinal = -1;

  // "https://HOST/BUCKET/PREFIX". The keys come from AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and
  // AWS_SESSION_TOKEN, or from a file with lines of NAME=VALUE that is read before each request.
  std::string s3_url;
  std::string s3_region = "us-east-1";
  std::filesystem::path s3_credentials_file;
  absl::Duration checkpoint_interval = absl::Hours(1);
};

absl::StatusOr<kafka::Config> KafkaConfigOf(const ClusterOptions& options);

enum class Role { kGraph, kKnowledge };

// The partitions that one graph or knowledge process holds. It must outlive the services that use
// its volumes.
class Shard {
 public:
  // Returns once every partition has caught up with its log, which may take long. It waits for
  // Kafka and the bucket for as long as it takes, and logs why; `stopping` ends that with
  // CANCELLED.
  static absl::StatusOr<std::unique_ptr<Shard>> Open(Role role, const ClusterOptions& options,
                                                     const std::filesystem::path& data_folder,
                                                     const std::function<bool()>& stopping);
  virtual ~Shard() = default;

  // For graph::Backend::Open, or for the knowledge service.
  virtual std::shared_ptr<storage::Volumes> volumes() = 0;
  // For graph::RegistryOptions. Null in the knowledge role.
  virtual std::shared_ptr<storage::Volumes> catalog() = 0;
  // codelore.v1.ClusterService, for the inner port.
  virtual grpc::Service* service() = 0;

  // Fails while a partition has stopped applying. Losing Kafka does not make it fail.
  virtual absl::Status Ready() const = 0;
  // Fails if only a restart helps: the process should then end with a failure.
  virtual absl::Status Alive() const = 0;
};

// Looks like one channel to the graph service, or to the knowledge service.
class Router {
 public:
  // Each process's address, and a channel to it.
  using Members = std::vector<std::pair<std::string, std::shared_ptr<grpc::Channel>>>;

  // `members` are all processes of the role, in any order; each says what it holds. It does not
  // wait for any of them.
  static absl::StatusOr<std::unique_ptr<Router>> Start(Members members, Role role);
  virtual ~Router() = default;

  virtual std::shared_ptr<grpc::Channel> channel() = 0;
  // Whether any member answered when it was last asked. It does not block.
  virtual bool Connected() const = 0;
};

// Writes a team server's verified backup to the logs of a cluster that has no data yet, whether its
// processes run or not. Only the Kafka options and `partitions` are used.
absl::Status RestoreIntoCluster(const std::filesystem::path& backup, const ClusterOptions& options);

// The same from the checkpoints of a cluster whose log is lost, or that is to have another number
// of partitions. `url` is its s3_url, and the other S3 options are used too.
absl::Status RestoreFromCheckpoints(const std::string& url, const ClusterOptions& options);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_SERVER_CLUSTER_CLUSTER_H_
