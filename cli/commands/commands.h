// The commands. Each file of this folder defines a few that belong together.
#ifndef CODELORE_CLI_COMMANDS_COMMANDS_H_
#define CODELORE_CLI_COMMANDS_COMMANDS_H_

#include <vector>

#include "cli/command.h"
#include "cli/commands/affected/affected_command.h"
#include "cli/commands/backup/backup_commands.h"
#include "cli/commands/knowledge/knowledge_commands.h"
#include "cli/commands/models/models_command.h"
#include "cli/commands/query/query_command.h"
#include "cli/commands/repo/repo_command.h"
#include "cli/commands/serve/serve_command.h"
#include "cli/commands/setup/setup_commands.h"
#include "cli/commands/token/token_command.h"
#include "cli/commands/ui/ui_command.h"
#include "cli/commands/usage/usage_command.h"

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

// In the order of --help.
inline std::vector<Command> AllCommands() {
  std::vector<Command> all;
  for (const std::vector<Command>& group :
       {QuestionCommands(), std::vector{QueryCommand()}, KnowledgeCommands(),
        std::vector{AffectedCommand(), McpCommand()}, SetupCommands(), HistoryCommands(),
        TransferCommands(), UpkeepCommands(),
        std::vector{ModelsCommand(), UsageCommand(), UiCommand()},
        std::vector{ServeCommand(), RepoCommand(), TokenCommand()}, BackupCommands()}) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMANDS_COMMANDS_H_
