// The text of --help.
#ifndef CODELORE_CLI_HELP_H_
#define CODELORE_CLI_HELP_H_

#include <string>

#include "cli/command.h"

namespace codelore::cli {

std::string ProgramHelp(const Program& program);
std::string CommandHelp(const Command& command);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_HELP_H_
