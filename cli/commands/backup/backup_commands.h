// codelore backup, codelore restore
#ifndef CODELORE_CLI_COMMANDS_BACKUP_BACKUP_COMMANDS_H_
#define CODELORE_CLI_COMMANDS_BACKUP_BACKUP_COMMANDS_H_

#include <vector>

#include "cli/command.h"

namespace codelore::cli {

std::vector<Command> BackupCommands();

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMANDS_BACKUP_BACKUP_COMMANDS_H_
