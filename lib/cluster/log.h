// One service's log: a Kafka topic whose partitions divide the repositories among them.
#ifndef CODELORE_LIB_CLUSTER_LOG_H_
#define CODELORE_LIB_CLUSTER_LOG_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "lib/kafka/kafka.h"
#include "lib/storage/volumes.h"

namespace codelore::cluster {

// The clients that all logs of a process share.
struct Kafka {
  static absl::StatusOr<std::shared_ptr<Kafka>> Connect(const kafka::Config& config);

  kafka::Config config;
  std::unique_ptr<kafka::Admin> admin;
  std::unique_ptr<kafka::Producer> producer;
  std::unique_ptr<kafka::Consumer> consumer;
};

struct LogOptions {
  // Such as "graph".
  std::string name;
  storage::Schema schema;
  // If the topic must be created.
  int partitions = 1;
  absl::Duration checkpoint_interval = absl::Hours(1);
};

// A value.
struct Log {
  // Creates the topic if need be. FAILED_PRECONDITION if its settings let Kafka drop messages.
  static absl::StatusOr<Log> Open(std::shared_ptr<Kafka> kafka, const LogOptions& options);

  int PartitionOf(std::string_view repository) const {
    return kafka::PartitionOf(repository, partitions);
  }

  std::shared_ptr<Kafka> kafka;
  std::string name;
  std::string topic;
  // Letters and digits. It changes if the topic is made anew or gains partitions, either of which
  // makes the positions in databases and checkpoints meaningless.
  std::string id;
  int partitions = 1;
  storage::Schema schema;
  absl::Duration checkpoint_interval;
};

}  // namespace codelore::cluster

#endif  // CODELORE_LIB_CLUSTER_LOG_H_
