// A small client for Apache Kafka, on librdkafka, which is loaded on first use.
//
// A call that cannot reach a broker in time gives UNAVAILABLE, with the client's last complaint,
// such as a refused certificate or password. A setting that librdkafka refuses gives
// INVALID_ARGUMENT.
#ifndef CODELORE_LIB_KAFKA_KAFKA_H_
#define CODELORE_LIB_KAFKA_KAFKA_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"

namespace codelore::kafka {

using Properties = std::map<std::string, std::string>;

struct Config {
  // The full name of a topic or a consumer group.
  std::string Name(std::string_view name) const { return absl::StrCat(topic_prefix, ".", name); }

  // "host:port,host:port"
  std::string brokers;
  std::string topic_prefix = "codelore";
  // Of new topics. 0 stands for three, or for the number of brokers if that is less.
  int replication_factor = 0;
  // librdkafka's own, such as security.protocol, ssl.ca.location and sasl.password. Those that
  // durability depends on cannot be changed.
  Properties properties;
};

// Reads lines of NAME=VALUE; "#" starts a line of comment. Errors quote no value.
absl::StatusOr<Properties> ReadProperties(const std::filesystem::path& file);

// The same in every process and release.
int PartitionOf(std::string_view key, int partitions);

struct Message {
  int partition = 0;
  int64_t offset = 0;
  std::string key;
  std::string value;
};

// Idempotent, with acks=all. Thread-safe.
class Producer {
 public:
  // Below the limit that brokers have by default.
  static constexpr size_t kMaxValueBytes = 960 << 10;

  static absl::StatusOr<std::unique_ptr<Producer>> Create(const Config& config);
  virtual ~Producer() = default;

  // Appends the values in order, and gives the offset of the last once all replicas in sync have
  // them. Others' messages may lie between. After UNAVAILABLE, any of them may yet be appended.
  virtual absl::StatusOr<int64_t> Send(const std::string& topic, int partition,
                                       std::span<const std::string> values,
                                       absl::Duration timeout) = 0;
};

// Reads one partition from an offset that the caller keeps. Not thread-safe.
class PartitionReader {
 public:
  virtual ~PartitionReader() = default;

  // Nothing if no message came in time. OUT_OF_RANGE if the log does not have the offset.
  virtual absl::StatusOr<std::optional<Message>> Next(absl::Duration timeout) = 0;
};

// The connections that readers share. It must outlive them. Thread-safe.
class Consumer {
 public:
  static absl::StatusOr<std::unique_ptr<Consumer>> Create(const Config& config);
  virtual ~Consumer() = default;

  // A partition can have one reader at a time.
  virtual absl::StatusOr<std::unique_ptr<PartitionReader>> Read(const std::string& topic,
                                                                int partition, int64_t offset) = 0;
};

// A member of a consumer group, among which Kafka divides a topic's partitions. When a member
// leaves, or is silent for ten seconds, another gets all its messages that were not committed. A
// member may take up to a day between two calls of Next. Thread-safe.
class GroupMember {
 public:
  // A new group starts at the oldest message.
  static absl::StatusOr<std::unique_ptr<GroupMember>> Join(const Config& config,
                                                           const std::string& group,
                                                           const std::string& topic);
  // Leaves the group.
  virtual ~GroupMember() = default;

  // Nothing if no message came in time.
  virtual absl::StatusOr<std::optional<Message>> Next(absl::Duration timeout) = 0;
  // Says that the message, and all before it in its partition, are done with. It fails if the
  // partition has gone to another member.
  virtual absl::Status Commit(const Message& message) = 0;
  // The partitions that this member has now.
  virtual std::vector<int> Assignment() = 0;
};

// Thread-safe.
class Admin {
 public:
  // A log has the messages from `first` up to but without `end`.
  struct Extent {
    int64_t first = 0;
    int64_t end = 0;
  };

  static absl::StatusOr<std::unique_ptr<Admin>> Create(const Config& config);
  virtual ~Admin() = default;

  // Creates the topic unless it exists, and gives its number of partitions. With three replicas or
  // more, a write needs two.
  virtual absl::StatusOr<int> EnsureTopic(const std::string& topic, int partitions,
                                          const Properties& settings = {}) = 0;
  // Differs from that of an earlier topic of the same name.
  virtual absl::StatusOr<std::string> IdOf(const std::string& topic) = 0;
  // Those that the brokers apply, their defaults included.
  virtual absl::StatusOr<Properties> SettingsOf(const std::string& topic) = 0;
  // Every acknowledged message lies before `end`.
  virtual absl::StatusOr<Extent> ExtentOf(const std::string& topic, int partition,
                                          absl::Duration timeout) = 0;
  // Deletes the messages before `offset`.
  virtual absl::Status Trim(const std::string& topic, int partition, int64_t offset) = 0;
};

}  // namespace codelore::kafka

#endif  // CODELORE_LIB_KAFKA_KAFKA_H_
