// `codelore repo`: the repositories of a team server.
#ifndef CODELORE_CLI_COMMANDS_REPO_REPO_COMMAND_H_
#define CODELORE_CLI_COMMANDS_REPO_REPO_COMMAND_H_

#include "cli/command.h"

namespace codelore::cli {

Command RepoCommand();

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMANDS_REPO_REPO_COMMAND_H_
