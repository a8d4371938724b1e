// What `setup` writes about a team server.
#ifndef CODELORE_CLI_COMMANDS_SETUP_TEAM_SERVER_H_
#define CODELORE_CLI_COMMANDS_SETUP_TEAM_SERVER_H_

#include "absl/status/status.h"
#include "cli/command.h"
#include "lib/agents/setup.h"

namespace codelore::cli {

// A server that only a variable or the user's config names stays out of the project's files, since
// `codelore mcp` finds it there too.
bool NamesServer(const Invocation& invocation);

// It touches no network.
absl::Status AddTeamServer(const Invocation& invocation, agents::ServerOptions& options);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMANDS_SETUP_TEAM_SERVER_H_
