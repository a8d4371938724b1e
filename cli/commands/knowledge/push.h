// `codelore knowledge push`.
#ifndef CODELORE_CLI_COMMANDS_KNOWLEDGE_PUSH_H_
#define CODELORE_CLI_COMMANDS_KNOWLEDGE_PUSH_H_

#include "absl/status/status.h"
#include "cli/command.h"

namespace codelore::cli {

// Copies the working folder's local knowledge, with its history, to its repository on the server,
// or to the one that --repo names. The local knowledge stays.
absl::Status PushKnowledge(const Invocation& invocation);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMANDS_KNOWLEDGE_PUSH_H_
