// What the commands that call a tool have in common.
#ifndef CODELORE_CLI_COMMANDS_ASK_H_
#define CODELORE_CLI_COMMANDS_ASK_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "cli/client.h"
#include "cli/command.h"
#include "services/mcp/json/json.h"

namespace codelore::cli {

// Adds the common options where `arguments` lacks them, and waits for indexing however long it
// takes. The tool's failure becomes the status.
absl::StatusOr<v1::CallToolResponse> Ask(Client& client, const Invocation& invocation,
                                         std::string_view tool, const mcp::Json& arguments);

// Prints the answer's text, or with --json its structured form.
absl::Status AskAndPrint(Client& client, const Invocation& invocation, std::string_view tool,
                         const mcp::Json& arguments);

// Arguments for an action of the `codebase` tool. A person can scroll, so the answer has no budget
// unless --max-tokens gives one.
mcp::Json CodebaseArguments(std::string_view action, const Invocation& invocation);

Option CursorOption();

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMANDS_ASK_H_
