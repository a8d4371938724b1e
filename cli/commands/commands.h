// The commands. Each file of this folder defines a few that belong together.
#ifndef CODELORE_CLI_COMMANDS_COMMANDS_H_
#define CODELORE_CLI_COMMANDS_COMMANDS_H_

#include <vector>

#include "cli/command.h"

namespace codelore::cli {

// explore, search, relations, impact, call
std::vector<Command> QuestionCommands();
// diff, mark, log
std::vector<Command> HistoryCommands();
// export, import
std::vector<Command> TransferCommands();
// index, status, stop
std::vector<Command> UpkeepCommands();
Command McpCommand();
Command CompletionCommand();

// In the order of --help.
std::vector<Command> AllCommands();

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMANDS_COMMANDS_H_
