// The life of one process of a server.
#ifndef CODELORE_CLI_SERVER_SERVER_H_
#define CODELORE_CLI_SERVER_SERVER_H_

#include "absl/status/status.h"
#include "cli/server/settings.h"

namespace codelore::cli {

// Call it before any thread starts. It serves until a signal comes, drains, and returns OK. It
// fails only while starting, or if it must be started again.
absl::Status RunServer(const ServerSettings& settings);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_SERVER_SERVER_H_
