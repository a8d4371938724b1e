#include "cli/commands/serve/cluster_flags.h"

namespace codelore::cli {

std::vector<Option> WithClusterOptions(std::vector<Option> options) {
  using enum Option::Kind;
  options.insert(
      options.end(),
      {{"kafka-brokers", kValue, "HOST:PORT,...", "The Kafka of a cluster"},
       {"kafka-topic-prefix", kValue, "NAME", "How its topics' names start (codelore)"},
       {"kafka-config-file", kValue, "FILE", "librdkafka's properties, for TLS and SASL"},
       {"kafka-replication-factor", kValue, "N", "Of new topics (3, or the number of brokers)"},
       {"partitions", kValue, "N", "Of new topics (12)"},
       {"s3-url", kValue, "URL", "Where checkpoints go: https://HOST/BUCKET/PREFIX"},
       {"s3-region", kValue, "NAME", "The bucket's region (us-east-1)"},
       {"s3-credentials-file", kValue, "FILE", "Its keys, if not in the AWS_ variables"}});
  return options;
}

std::optional<ClusterOptions> ReadClusterOptions(Flags& flags) {
  constexpr int kMany = 4096;
  ClusterOptions cluster = {.kafka_brokers = flags.Text("kafka-brokers"),
                            .kafka_config_file = flags.Text("kafka-config-file"),
                            .s3_url = flags.Text("s3-url"),
                            .s3_credentials_file = flags.Text("s3-credentials-file")};
  if (cluster.kafka_brokers.empty()) return std::nullopt;
  cluster.kafka_topic_prefix = flags.Text("kafka-topic-prefix", cluster.kafka_topic_prefix);
  cluster.kafka_replication_factor =
      flags.Number("kafka-replication-factor", cluster.kafka_replication_factor, 0, kMany);
  cluster.partitions = flags.Number("partitions", cluster.partitions, 1, kMany);
  cluster.shards = flags.Number("shards", cluster.shards, 1, kMany);
  cluster.replicas = flags.Number("replicas", cluster.replicas, 1, kMany);
  cluster.ordinal = flags.Number("ordinal", cluster.ordinal, 0, kMany * kMany);
  cluster.s3_region = flags.Text("s3-region", cluster.s3_region);
  cluster.checkpoint_interval = flags.Time("checkpoint-interval", cluster.checkpoint_interval);
  return cluster;
}

}  // namespace codelore::cli
