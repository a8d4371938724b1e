#include "cli/commands/commands.h"

#include <utility>

#include "cli/commands/affected/affected_command.h"
#include "cli/commands/backup/backup_commands.h"
#include "cli/commands/doctor/doctor_command.h"
#include "cli/commands/knowledge/knowledge_command.h"
#include "cli/commands/models/models_command.h"
#include "cli/commands/query/query_command.h"
#include "cli/commands/repo/repo_command.h"
#include "cli/commands/serve/serve_command.h"
#include "cli/commands/setup/setup_commands.h"
#include "cli/commands/token/token_command.h"
#include "cli/commands/ui/ui_command.h"
#include "cli/commands/usage/usage_command.h"

namespace codelore::cli {

std::vector<Command> AllCommands() {
  std::vector<Command> all;
  const auto add = [&](const char* group, std::vector<Command> commands) {
    for (Command& command : commands) all.emplace_back(std::move(command)).group = group;
  };
  add("Ask", QuestionCommands());
  add("Ask", {QueryCommand(), AffectedCommand(), KnowledgeCommand(), UiCommand()});
  add("Agents", SetupCommands());
  add("Agents", {McpCommand(), UsageCommand()});
  add("History", HistoryCommands());
  add("History", TransferCommands());
  add("Upkeep", {DoctorCommand()});
  add("Upkeep", UpkeepCommands());
  add("Upkeep", BackupCommands());
  add("Upkeep", {ModelsCommand(), CompletionCommand()});
  add("Team server", {ServeCommand(), RepoCommand(), TokenCommand()});
  return all;
}

}  // namespace codelore::cli
