// The flags that make a process part of a cluster. `serve` and `restore` have them.
#ifndef CODELORE_CLI_COMMANDS_SERVE_CLUSTER_FLAGS_H_
#define CODELORE_CLI_COMMANDS_SERVE_CLUSTER_FLAGS_H_

#include <optional>
#include <vector>

#include "cli/command.h"
#include "cli/commands/serve/flags.h"
#include "cli/server/cluster/cluster.h"

namespace codelore::cli {

// Those that reach Kafka and the bucket, added to `options`.
std::vector<Option> WithClusterOptions(std::vector<Option> options);

// Nothing without --kafka-brokers.
std::optional<ClusterOptions> ReadClusterOptions(Flags& flags);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMANDS_SERVE_CLUSTER_FLAGS_H_
