// What shards, routers and restores must agree on.
#ifndef CODELORE_CLI_SERVER_CLUSTER_PARTS_H_
#define CODELORE_CLI_SERVER_CLUSTER_PARTS_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "cli/server/cluster/cluster.h"

namespace codelore::s3 {
struct BucketOptions;
}  // namespace codelore::s3

namespace codelore::cluster {
struct LogOptions;
}  // namespace codelore::cluster

namespace codelore::cli {

inline constexpr std::string_view kGraphLog = "graph";
inline constexpr std::string_view kKnowledgeLog = "knowledge";
inline constexpr std::string_view kCatalogLog = "catalog";

// The metadata that carries a cluster::CallIdSource's value from a router to a shard.
inline constexpr const char* kCallIdKey = "x-codelore-call";

inline std::string_view LogOf(Role role) {
  return role == Role::kGraph ? kGraphLog : kKnowledgeLog;
}

// INVALID_ARGUMENT, naming the flag, for a value that cannot work.
absl::Status CheckOptions(const ClusterOptions& options);

cluster::LogOptions LogOptionsOf(std::string_view log, const ClusterOptions& options);
s3::BucketOptions BucketOptionsOf(const std::string& url, const ClusterOptions& options);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_SERVER_CLUSTER_PARTS_H_
