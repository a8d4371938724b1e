// codelore serve
#ifndef CODELORE_CLI_COMMANDS_SERVE_SERVE_COMMAND_H_
#define CODELORE_CLI_COMMANDS_SERVE_SERVE_COMMAND_H_

#include "cli/command.h"

namespace codelore::cli {

Command ServeCommand();

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMANDS_SERVE_SERVE_COMMAND_H_
