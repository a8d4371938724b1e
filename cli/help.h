// The text of --help.
#ifndef CODELORE_CLI_HELP_H_
#define CODELORE_CLI_HELP_H_

#include <string>

#include "cli/command.h"
#include "cli/command_line.h"

namespace codelore::cli {

std::string ProgramHelp(const Program& program);
// The line must name a command.
std::string CommandHelp(const CommandLine& line);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_HELP_H_
