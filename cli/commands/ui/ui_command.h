// `codelore ui`.
#ifndef CODELORE_CLI_COMMANDS_UI_UI_COMMAND_H_
#define CODELORE_CLI_COMMANDS_UI_UI_COMMAND_H_

#include "cli/command.h"

namespace codelore::cli {

Command UiCommand();

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMANDS_UI_UI_COMMAND_H_
