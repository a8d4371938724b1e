#include "cli/server/cluster/parts.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "lib/cluster/log.h"
#include "lib/s3/bucket.h"
#include "services/graph/backend/backend.h"
#include "services/graph/registry/registry.h"
#include "services/knowledge/store/schema.h"

namespace codelore::cli {
namespace {

constexpr int kMaxPartitions = 1024;
constexpr int kMaxReplicas = 64;
constexpr size_t kMaxPrefixBytes = 200;

absl::Status CheckRange(std::string_view flag, int value, int least, int most) {
  if (value >= least && value <= most) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(flag, " must be from ", least, " to ", most));
}

absl::StatusOr<s3::Credentials> ReadCredentials(const std::filesystem::path& file) {
  kafka::Properties lines;
  if (!file.empty()) {
    ASSIGN_OR_RETURN(lines, kafka::ReadProperties(file));
  }
  const auto value = [&](const char* name) -> std::string {
    if (!file.empty()) return lines[name];
    const char* const variable = std::getenv(name);
    return variable == nullptr ? "" : std::string(absl::StripAsciiWhitespace(variable));
  };
  s3::Credentials keys = {value("AWS_ACCESS_KEY_ID"), value("AWS_SECRET_ACCESS_KEY"),
                          value("AWS_SESSION_TOKEN")};
  const bool is_anonymous = file.empty() && keys.key_id.empty() && keys.secret.empty();
  if (is_anonymous || (!keys.key_id.empty() && !keys.secret.empty())) return keys;
  return absl::InvalidArgumentError(
      absl::StrCat(file.empty() ? "the environment" : file.string(),
                   " must set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"));
}

}  // namespace

absl::Status CheckOptions(const ClusterOptions& options) {
  RETURN_IF_ERROR(CheckRange("--partitions", options.partitions, 1, kMaxPartitions));
  RETURN_IF_ERROR(CheckRange("--shards", options.shards, 1, kMaxPartitions));
  RETURN_IF_ERROR(CheckRange("--replicas", options.replicas, 1, kMaxReplicas));
  if (options.checkpoint_interval < absl::Seconds(1) ||
      options.checkpoint_interval > absl::Hours(24 * 7)) {
    return absl::InvalidArgumentError("--checkpoint-interval must be from a second to a week");
  }
  return absl::OkStatus();
}

absl::StatusOr<kafka::Config> KafkaConfigOf(const ClusterOptions& options) {
  const std::string& prefix = options.kafka_topic_prefix;
  const auto is_allowed = [](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '_' || c == '-';
  };
  if (prefix.empty() || prefix.size() > kMaxPrefixBytes ||
      !std::ranges::all_of(prefix, is_allowed)) {
    return absl::InvalidArgumentError(absl::StrCat("--kafka-topic-prefix must have 1 to ",
                                                   kMaxPrefixBytes, " letters, digits or \"._-\""));
  }
  RETURN_IF_ERROR(
      CheckRange("--kafka-replication-factor", options.kafka_replication_factor, 0, kMaxReplicas));
  kafka::Config config = {options.kafka_brokers, prefix, options.kafka_replication_factor};
  if (!options.kafka_config_file.empty()) {
    ASSIGN_OR_RETURN(config.properties, kafka::ReadProperties(options.kafka_config_file));
  }
  return config;
}

cluster::LogOptions LogOptionsOf(std::string_view log, const ClusterOptions& options) {
  cluster::LogOptions chosen = {.name = std::string(log),
                                .partitions = log == kCatalogLog ? 1 : options.partitions,
                                .checkpoint_interval = options.checkpoint_interval};
  if (log == kGraphLog) chosen.schema = graph::Backend::Schema();
  if (log == kKnowledgeLog) chosen.schema = knowledge::KnowledgeSchema();
  if (log == kCatalogLog) chosen.schema = graph::CatalogSchema();
  return chosen;
}

s3::BucketOptions BucketOptionsOf(const std::string& url, const ClusterOptions& options) {
  return {.url = url,
          .region = options.s3_region,
          .credentials = [file = options.s3_credentials_file] { return ReadCredentials(file); }};
}

}  // namespace codelore::cli
