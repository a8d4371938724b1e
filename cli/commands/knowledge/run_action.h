// Runs an action of the knowledge tool for a person, who may also name files and folders.
#ifndef CODELORE_CLI_COMMANDS_KNOWLEDGE_RUN_ACTION_H_
#define CODELORE_CLI_COMMANDS_KNOWLEDGE_RUN_ACTION_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "cli/command.h"

namespace codelore::cli {

// `action` is the tool's, or "push". Each of `options` is named after an argument of the tool, but
// "subject" stands for the action's text, input or id, and "chunk-tokens" for maxTokens.
absl::Status RunKnowledgeAction(const std::string& action, const std::vector<Option>& options,
                                Invocation invocation);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMANDS_KNOWLEDGE_RUN_ACTION_H_
