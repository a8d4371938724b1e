// `codelore token`: a team server's tokens, and its audit log.
#ifndef CODELORE_CLI_COMMANDS_TOKEN_TOKEN_COMMAND_H_
#define CODELORE_CLI_COMMANDS_TOKEN_TOKEN_COMMAND_H_

#include "cli/command.h"

namespace codelore::cli {

Command TokenCommand();

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMANDS_TOKEN_TOKEN_COMMAND_H_
