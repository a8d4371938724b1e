// `codelore knowledge`.
#ifndef CODELORE_CLI_COMMANDS_KNOWLEDGE_KNOWLEDGE_COMMAND_H_
#define CODELORE_CLI_COMMANDS_KNOWLEDGE_KNOWLEDGE_COMMAND_H_

#include "cli/command.h"

namespace codelore::cli {

Command KnowledgeCommand();

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMANDS_KNOWLEDGE_KNOWLEDGE_COMMAND_H_
